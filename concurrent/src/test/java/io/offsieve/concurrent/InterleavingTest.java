package io.offsieve.concurrent;

import io.offsieve.internal.Words;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@link Interleavings} on the real classes, loaded again with a scheduling point before each word access. */
@Timeout(200)
class InterleavingTest {
    private static final ClassLoader LOADER = new ClassLoader(InterleavingTest.class.getClassLoader()) {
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
    };

    private static byte[] withSteps(byte[] words) {
        ClassFile files = ClassFile.of();
        return files.transformClass(
                files.parse(words),
                ClassTransform.transformingMethodBodies(
                        method -> method.methodName()
                                .stringValue()
                                .matches("get|getVolatile|set|setInProgramOrder|replace|add"),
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

    @ParameterizedTest
    @CsvSource({
        "oneWinnerAmongThree,12000",
        "theCapHoldsAmongThree,8000",
        "cuckooKeysSurviveMovesRemovesAndPins,5000",
        "aCuckooReaderOutlastsAnyMove,300",
        "aQuotientReaderOutlastsAnyShift,60",
        "aWriterKilledAtAnyStepHarmsNothing,12"
    })
    void holdsInEverySchedule(String scenario, int seeds) throws ReflectiveOperationException {
        var method = LOADER.loadClass(Interleavings.class.getName()).getDeclaredMethod(scenario, long.class);
        method.setAccessible(true);
        for (long seed = 0; seed < seeds; seed++) {
            try {
                method.invoke(null, seed);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError("with seed " + seed, e.getCause());
            }
        }
    }
}
