package io.offsieve.jmh.contest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** Temporary files that go when the JVM ends. */
public final class Scratch {
    public static final String SHARED_PROPERTY = "offsieve.shared";

    private static final Path MEMORY = Path.of("/dev/shm");
    private static final Path DISK = Path.of(System.getProperty("java.io.tmpdir"));
    private static final String SHARED_PREFIX = System.getProperty(
            SHARED_PROPERTY, in(Files.isWritable(MEMORY) ? MEMORY : DISK).toString());
    private static final AtomicInteger SHARED_FILES = new AtomicInteger();

    private Scratch() {}

    /** Returns a path at which nothing is yet. */
    public static Path file() {
        return deletedOnExit(in(DISK));
    }

    /** Returns the next of a series of paths, in memory if possible, that a partner process goes through as well. */
    public static Path sharedFile() {
        return deletedOnExit(Path.of(SHARED_PREFIX + "-" + SHARED_FILES.incrementAndGet()));
    }

    /** False in a partner process, which is given the prefix. */
    public static boolean ownsSharedFiles() {
        return System.getProperty(SHARED_PROPERTY) == null;
    }

    public static String sharedPrefix() {
        return SHARED_PREFIX;
    }

    public static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path in(Path directory) {
        return directory.resolve("offsieve-bench-" + UUID.randomUUID());
    }

    private static Path deletedOnExit(Path path) {
        path.toFile().deleteOnExit();
        return path;
    }
}
