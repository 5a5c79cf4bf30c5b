package io.offsieve.jmh.contest;

import java.util.List;
import org.openjdk.jmh.annotations.Fork;

/** The JVM flags that every benchmark inherits. */
@Fork(
        value = Forked.FORKS,
        jvmArgsPrepend = {
            "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow"
        },
        // Compiling in the background leaves some forks' loops without a profile, and so without inlining.
        jvmArgs = {"-Xbatch", "-XX:+UseParallelGC"})
public abstract class Forked {
    public static final int FORKS = 3;

    /** What Chronicle and Agrona need in order to load. */
    public static List<String> accessFlags() {
        return List.of(Forked.class.getAnnotation(Fork.class).jvmArgsPrepend());
    }
}
