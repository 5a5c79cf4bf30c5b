package io.offsieve.concurrent;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty directory, and a path in it for a filter. */
abstract class WithFile {
    @TempDir
    Path directory;

    Path file;

    @BeforeEach
    void choosePath() {
        file = directory.resolve("filter");
    }
}
