package io.offsieve.jmh;

import java.nio.file.Path;
import java.util.UUID;

/** Temporary files that go when the JVM ends. */
final class Scratch {
    private Scratch() {}

    /** Returns a path at which nothing is yet. */
    static Path file() {
        Path path = Path.of(System.getProperty("java.io.tmpdir"), "offsieve-bench-" + UUID.randomUUID());
        path.toFile().deleteOnExit();
        return path;
    }
}
