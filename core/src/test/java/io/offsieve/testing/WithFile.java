package io.offsieve.testing;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty directory, and a path in it for a filter. */
public abstract class WithFile {
    @TempDir
    protected Path directory;

    protected Path file;

    @BeforeEach
    protected void choosePath() {
        file = directory.resolve("filter");
    }
}
