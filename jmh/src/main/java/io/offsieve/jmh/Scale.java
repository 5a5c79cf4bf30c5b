package io.offsieve.jmh;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.BuildSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.Filters;
import io.offsieve.jmh.contest.Scratch;
import io.offsieve.offheap.OffHeap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Whole jobs on large mapped files, each in a JVM of its own with a small heap. */
public final class Scale {
    private static final int BATCH = 4096;

    private Scale() {}

    /**
     * Takes "bloom" or "fuse", and perhaps a number of keys; without arguments, runs both. With {@code query FILE LIST},
     * times a filter of your own on text keys.
     */
    public static void main(String[] args) throws IOException {
        switch (args.length == 0 ? "all" : args[0]) {
            case "all" -> {
                main(new String[] {"bloom"});
                main(new String[] {"fuse"});
            }
            case "bloom" -> fork("-Xmx64m", "--bloom", args.length > 1 ? args[1] : "1000000000");
            case "fuse" -> fork("-Xmx256m", "--fuse", args.length > 1 ? args[1] : "500000000");
            case "--bloom" -> bloom(Long.parseLong(args[1]));
            case "--fuse" -> fuse(Long.parseLong(args[1]));
            case "query" -> query(Path.of(args[1]), Files.readAllLines(Path.of(args[2])));
            default -> throw new IllegalArgumentException("the jobs are bloom, fuse and query, not " + args[0]);
        }
    }

    private static void fork(String heap, String... arguments) {
        Jvm.run(Jvm.command(List.of(heap, "-XX:+UseSerialGC"), Scale.class, arguments)
                .inheritIO());
    }

    private static void bloom(long keys) throws IOException {
        System.out.printf(Locale.ROOT, "Bloom, %,d keys%n", keys);
        BloomSpec spec = BloomSpec.of(keys, 0.01);
        Path file = Scratch.file();
        Path small = Scratch.file();
        Filters.create(BloomSpec.of(1000, 0.01), OffHeap.file(small)).close();
        bulkLoad(spec, keys);
        long start = System.nanoTime();
        try (BloomFilter filter = Filters.create(spec, OffHeap.file(file))) {
            inBatches(0, keys, batch -> add(filter, batch));
            reportSince(start, "filling the file directly", keys);
            filter.force();
            reportSince(start, "... and forcing it", keys);
            check(filter, keys);
        }
        for (Path path : List.of(small, file)) {
            List<BloomFilter> opened = new ArrayList<>();
            report(
                    "opening " + Files.size(path) + " bytes to write, ms",
                    1e3 * best(() -> opened.add(Filters.open(BloomFilter.class, OffHeap.file(path)))));
            opened.forEach(BloomFilter::close);
        }
        Filters.seal(file);
        report(
                "verifying, GB/s",
                Files.size(file)
                        / 1e9
                        / best(() -> Filters.openReadOnly(OffHeap.file(file)).close()));
        report("reading the file, GB/s", Files.size(file) / 1e9 / best(() -> read(file)));
    }

    private static void bulkLoad(BloomSpec spec, long keys) {
        Path file = Scratch.file();
        long start = System.nanoTime();
        try (BloomFilter memory = Filters.create(spec, OffHeap.memory())) {
            inBatches(0, keys, batch -> add(memory, batch));
            reportSince(start, "filling memory", keys);
            try (BloomFilter copy = Filters.copy(spec, memory, OffHeap.file(file))) {
                copy.force();
                reportSince(start, "... and copying it to a file and forcing that, a bulk load", keys);
            }
        }
        Scratch.delete(file);
    }

    private static void fuse(long keys) throws IOException {
        System.out.printf(Locale.ROOT, "Fuse, %,d keys%n", keys);
        Path file = Scratch.file();
        report(
                "build, s",
                seconds(() -> Filters.build(BuildSpec.fuse(0.0039), LongStream.range(0, keys), OffHeap.file(file))
                        .close()));
        Path status = Path.of("/proc/self/status");
        if (Files.exists(status)) {
            Files.readAllLines(status).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .forEach(line -> System.out.println("  peak resident memory, output included: " + line));
        }
        try (MembershipFilter filter = Filters.openReadOnly(OffHeap.file(file))) {
            check(filter, keys);
        }
    }

    private static void query(Path file, List<String> keys) {
        try (MembershipFilter filter = Filters.openReadOnly(OffHeap.file(file))) {
            long[] passed = new long[1];
            report(
                    "ns per look-up",
                    1e9
                            * best(() -> passed[0] =
                                    keys.stream().filter(filter::mightContain).count())
                            / keys.size());
            report("passed, %", 100.0 * passed[0] / keys.size());
        }
    }

    private static long add(BloomFilter filter, long[] batch) {
        filter.addAll(batch, 0, batch.length);
        return 0;
    }

    private static void check(MembershipFilter filter, long keys) {
        int[] hits = new int[BATCH];
        ToLongFunction<long[]> select = batch -> filter.select(batch, 0, batch.length, hits);
        if (inBatches(0, keys, select) != keys) {
            throw new IllegalStateException("keys are missing");
        }
        report("no key missed; false positives, %", inBatches(-50_000_000, 0, select) / 500_000.0);
        report("bits per key", 8.0 * filter.info().bytes() / keys);
    }

    private static long inBatches(long from, long to, ToLongFunction<long[]> action) {
        long[] batch = new long[BATCH];
        long total = 0;
        for (long at = from; at < to; at += BATCH) {
            batch = to - at < BATCH ? new long[(int) (to - at)] : batch;
            for (int i = 0; i < batch.length; i++) {
                batch[i] = at + i;
            }
            total += action.applyAsLong(batch);
        }
        return total;
    }

    private static void read(Path file) {
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 18);
            while (channel.read(buffer) >= 0) {
                buffer.clear();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double best(Runnable work) {
        return IntStream.range(0, 5).mapToDouble(_ -> seconds(work)).min().orElseThrow();
    }

    private static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    private static void reportSince(long start, String what, long keys) {
        report(what + ", ns per key", (double) (System.nanoTime() - start) / keys);
    }

    private static void report(String what, double value) {
        System.out.printf(Locale.ROOT, "  %s: %.3f%n", what, value);
    }
}
