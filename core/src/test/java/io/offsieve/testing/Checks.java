package io.offsieve.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.MembershipFilter;
import io.offsieve.internal.format.Control;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Assertions and helpers that many tests share. */
public final class Checks {
    private Checks() {}

    public interface Task {
        void run(int thread) throws Exception;
    }

    public static void assertHolds(MembershipFilter filter, long from, long to) {
        assertThat(LongStream.range(from, to)
                        .filter(key -> !filter.mightContain(key))
                        .limit(5)
                        .toArray())
                .as("missed keys")
                .isEmpty();
    }

    public static long hits(MembershipFilter filter, long from, long to, LongUnaryOperator pattern) {
        long[] keys = new long[4096];
        int[] hits = new int[keys.length];
        long found = 0;
        for (long at = from; at < to; at += keys.length) {
            int count = (int) Math.min(keys.length, to - at);
            for (int i = 0; i < count; i++) {
                keys[i] = pattern.applyAsLong(at + i);
            }
            found += filter.select(keys, 0, count, hits);
        }
        return found;
    }

    /** At most 1.1 times the rate, with a margin of four binomial deviations. */
    public static void assertRate(long falsePositives, long probes, double rate, String what) {
        double allowed = 1.1 * rate * probes;
        assertThat((double) falsePositives).as(what).isLessThanOrEqualTo(allowed + 4 * Math.sqrt(allowed));
    }

    public static byte[] bytes(MembershipFilter filter) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        filter.writeTo(out);
        return out.toByteArray();
    }

    public static List<String> names(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    /** Reads a word of a file. Closing the file drops this process's locks on it. */
    public static long word(Path file, long offset) throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(file))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getLong((int) offset);
    }

    public static boolean isDirty(Path file) throws IOException {
        return (word(file, Control.WRITERS) & 1) != 0;
    }

    public static void overwrite(Path file, long offset, long word) throws IOException {
        assertThat(file.toFile().setWritable(true)).isTrue();
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.write(
                    ByteBuffer.allocate(8)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putLong(word)
                            .flip(),
                    offset);
        }
    }

    /** Starts the threads together, and passes on the first failure. */
    public static void inParallel(int threads, Task task) throws Exception {
        CyclicBarrier start = new CyclicBarrier(threads);
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            List<Callable<Boolean>> calls = IntStream.range(0, threads)
                    .<Callable<Boolean>>mapToObj(thread -> () -> {
                        start.await();
                        task.run(thread);
                        return true;
                    })
                    .toList();
            for (Future<Boolean> result : pool.invokeAll(calls)) {
                result.get();
            }
        }
    }
}
