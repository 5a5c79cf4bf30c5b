package io.offsieve.testing;

import io.offsieve.internal.memory.Words;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.Method;
import java.util.stream.Stream;

/** Loads the real classes again, with a call to {@link Scheduler#step} before each access to a filter's memory. */
public final class SteppingLoader extends ClassLoader {
    private static final SteppingLoader INSTANCE = new SteppingLoader();

    private SteppingLoader() {
        super(SteppingLoader.class.getClassLoader());
    }

    /** Calls a static method of this loader's copy of a class. Arguments and result must be of the JDK's types. */
    public static Object call(Class<?> owner, String name, Object... arguments) throws ReflectiveOperationException {
        Method method = Stream.of(INSTANCE.loadClass(owner.getName()).getDeclaredMethods())
                .filter(declared -> declared.getName().equals(name))
                .findFirst()
                .orElseThrow();
        method.setAccessible(true);
        return method.invoke(null, arguments);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = name.startsWith("io.offsieve.") ? findLoadedClass(name) : super.loadClass(name, resolve);
        if (loaded != null) {
            return loaded;
        }
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            byte[] bytes = name.equals(Words.class.getName()) ? withSteps(in.readAllBytes()) : in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static byte[] withSteps(byte[] words) {
        ClassFile files = ClassFile.of();
        return files.transformClass(
                files.parse(words),
                ClassTransform.transformingMethodBodies(
                        method -> method.methodName().stringValue().matches("get|getVolatile|set|replace|add"),
                        new CodeTransform() {
                            @Override
                            public void atStart(CodeBuilder code) {
                                code.invokestatic(
                                        ClassDesc.of(Scheduler.class.getName()), "step", ConstantDescs.MTD_void);
                            }

                            @Override
                            public void accept(CodeBuilder code, CodeElement element) {
                                code.with(element);
                            }
                        }));
    }

    /** Calls a scenario, which is a static method that takes a seed, once for each seed below a number. */
    public static void callWithSeeds(Class<?> owner, String scenario, int seeds) {
        for (long seed = 0; seed < seeds; seed++) {
            try {
                call(owner, scenario, seed);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError("with seed " + seed, e.getCause());
            }
        }
    }
}
