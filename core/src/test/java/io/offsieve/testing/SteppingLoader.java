package io.offsieve.testing;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.util.stream.Stream;

/**
 * Loads the real classes again, with a call to {@link Steps} at each access to memory and at each fence. It goes by the
 * JDK's calls and not by the names of ours, so a new way to touch memory needs no change here.
 */
public final class SteppingLoader extends ClassLoader {
    static final SteppingLoader INSTANCE = new SteppingLoader();

    private static final ClassDesc STEPS = ClassDesc.of(Steps.class.getName());
    private static final ClassDesc SEGMENT = ClassDesc.of(MemorySegment.class.getName());
    private static final String FILE_CALL = "(FileChannel|MemorySegment|Files)\\.(tryLock|force|createLink|move)";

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
            byte[] bytes = name.contains(".internal.") ? withSteps(in.readAllBytes()) : in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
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

    private byte[] withSteps(byte[] original) {
        ClassFile files = ClassFile.of(
                ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(getParent())));
        return files.transformClass(files.parse(original), ClassTransform.transformingMethodBodies((code, element) -> {
            switch (element) {
                case InvokeInstruction call -> instrument(code, call);
                case InvokeDynamicInstruction reference -> {
                    // A method reference counts as a call at the place where it is written.
                    for (ConstantDesc argument : reference.bootstrapArgs()) {
                        if (argument instanceof DirectMethodHandleDesc method) {
                            reportIfFileCall(code, method.owner().displayName() + "." + method.methodName());
                        }
                    }
                    code.with(reference);
                }
                default -> code.with(element);
            }
        }));
    }

    private static void instrument(CodeBuilder code, InvokeInstruction call) {
        String name = call.owner().asSymbol().displayName() + "." + call.name().stringValue();
        MethodTypeDesc type = call.typeSymbol();
        if (name.equals("MemorySegment.get") && type.returnType().equals(ConstantDescs.CD_long)) {
            code.invokestatic(STEPS, "get", type.insertParameterTypes(0, SEGMENT));
        } else if (name.equals("MemorySegment.copy") && type.parameterCount() == 5) {
            code.invokestatic(STEPS, "copy", type);
        } else if (name.matches("MemorySegment\\.(get|set|copy|copyFrom|fill|mismatch|toArray).*")) {
            plant(code, "step").with(call);
        } else if (name.startsWith("VarHandle.") && type.parameterList().contains(SEGMENT)) {
            plant(plant(plant(code, "step"), "fullFence").with(call), "fullFence");
        } else if (name.matches("VarHandle\\.(acquire|loadLoad)Fence")) {
            plant(code, "loadFence").with(call);
        } else if (name.matches("VarHandle\\.(release|storeStore)Fence")) {
            plant(code, "storeFence").with(call);
        } else if (name.equals("VarHandle.getOpaque")) {
            // It binds only the compiler, but that ends the reuse of earlier loads.
            plant(code, "loadFence").with(call);
        } else if (name.equals("Words.zeroAfter")) {
            // The read whose address takes the result follows the earlier ones.
            plant(code, "loadFence").with(call);
        } else if (name.equals("VarHandle.fullFence")) {
            plant(code, "fullFence").with(call);
        } else {
            reportIfFileCall(code, name).with(call);
        }
    }

    private static CodeBuilder plant(CodeBuilder code, String hook) {
        return code.invokestatic(STEPS, hook, ConstantDescs.MTD_void);
    }

    private static CodeBuilder reportIfFileCall(CodeBuilder code, String name) {
        return name.matches(FILE_CALL)
                ? code.ldc(name)
                        .invokestatic(
                                STEPS, "fileCall", MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_String))
                : code;
    }
}
