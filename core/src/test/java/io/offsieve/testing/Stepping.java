package io.offsieve.testing;

import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs each test of a class in {@link SteppingLoader}'s copy of that class. The copy gets the test's arguments, which
 * must be of the JDK's types, and no other set-up.
 */
public final class Stepping implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
            Invocation<Void> original, ReflectiveInvocationContext<Method> test, ExtensionContext context)
            throws ClassNotFoundException {
        original.skip();
        Class<?> copy = SteppingLoader.INSTANCE.loadClass(test.getTargetClass().getName());
        Method method = ReflectionSupport.findMethod(
                        copy,
                        test.getExecutable().getName(),
                        test.getExecutable().getParameterTypes())
                .orElseThrow();
        ReflectionSupport.invokeMethod(
                method, ReflectionSupport.newInstance(copy), test.getArguments().toArray());
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> original, ReflectiveInvocationContext<Method> test, ExtensionContext context)
            throws ClassNotFoundException {
        interceptTestMethod(original, test, context);
    }
}
