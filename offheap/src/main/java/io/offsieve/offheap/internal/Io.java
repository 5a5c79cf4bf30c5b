package io.offsieve.offheap.internal;

import io.offsieve.FilterFileException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs file operations, and words their failures. */
final class Io {
    private static final int ZEROS = 1 << 20;

    private Io() {}

    interface Task<T extends @Nullable Object> {
        T run() throws IOException;
    }

    interface Action {
        void run() throws IOException;
    }

    static <T extends @Nullable Object> T call(String verb, Path path, Task<T> task) {
        try {
            return task.run();
        } catch (IOException e) {
            throw failure(verb, path, e);
        } catch (UncheckedIOException e) {
            throw failure(verb, path, Objects.requireNonNull(e.getCause()));
        }
    }

    static void run(String verb, Path path, Action action) {
        call(verb, path, () -> {
            action.run();
            return true;
        });
    }

    /**
     * Runs a task on a thread that nobody can interrupt. An interrupt would close the channel, and closing any
     * descriptor of a file drops every lock that the process has on it.
     */
    static <T> T shielded(String verb, Path path, Task<T> task) {
        try {
            return CompletableFuture.supplyAsync(
                            () -> call(verb, path, task),
                            work -> Thread.ofPlatform()
                                    .daemon()
                                    .name("offsieve-io")
                                    .start(work))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Appends real zeros until the file is this long. A store into a hole would fault once the disk is full. */
    static void appendZeros(FileChannel appender, long size, BooleanSupplier stillWanted) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(ZEROS, size));
        for (long missing; (missing = size - appender.size()) > 0 && stillWanted.getAsBoolean(); ) {
            appender.write(zeros.clear().limit((int) Math.min(zeros.capacity(), missing)));
        }
    }

    /** Refuses at once what would only fail after filling the disk. */
    static void requireRoom(Path near, long bytes) throws IOException {
        long free = near.toFile().getUsableSpace();
        if (bytes > free && near.toFile().getTotalSpace() > 0) {
            throw new IOException("it needs " + bytes + " more bytes, and the disk has " + free + " free");
        }
    }

    private static FilterFileException failure(String verb, Path path, IOException e) {
        String reason = switch (e) {
            case NoSuchFileException _ -> "no such file or directory";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> Objects.toString(e.getMessage(), e.getClass().getSimpleName());
        };
        return new FilterFileException("cannot " + verb + " " + path + ": " + reason, e);
    }
}
