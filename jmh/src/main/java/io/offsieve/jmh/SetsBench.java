package io.offsieve.jmh;

import io.offsieve.BuildSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.SetIndex;
import io.offsieve.SetIndexSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.ReloadingFilter;
import io.offsieve.concurrent.SetIndexBuilder;
import io.offsieve.jmh.contest.Forked;
import io.offsieve.jmh.contest.Scratch;
import io.offsieve.jmh.sets.SetPeers;
import io.offsieve.offheap.OffHeap;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Measures the set index, and what many reloading filters cost. Each job runs in a JVM of its own. */
public final class SetsBench {
    private static final double RATE = 0.004;
    private static final int FILES = 2_000;

    private SetsBench() {}

    /** Takes any of the jobs "peers", "space", "build" and "reload"; without arguments, runs all. */
    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length == 2 && args[0].equals("--here")) {
            run(args[1]);
            return;
        }
        for (String job : args.length == 0 ? List.of("peers", "space", "build", "reload") : List.of(args)) {
            List<String> flags = new ArrayList<>(List.of(job.equals("build") ? "-Xmx512m" : "-Xmx3g"));
            flags.addAll(Forked.accessFlags());
            Jvm.run(Jvm.command(flags, SetsBench.class, "--here", job).inheritIO());
        }
    }

    private static void run(String job) throws IOException, InterruptedException {
        switch (job) {
            case "peers" -> new SetPeers(RATE).compare();
            case "space" -> space();
            case "build" -> build();
            case "reload" -> reload();
            default -> throw new IllegalArgumentException("the jobs are peers, space, build and reload, not " + job);
        }
    }

    /** Every key is in one set, and the sets are equally large. */
    private static void space() {
        int keys = 10_000_000;
        for (int sets : new int[] {2, 8, 100, 2_000}) {
            long fuseBytes = 0;
            try (SetIndexBuilder builder = Filters.builder(SetIndexSpec.of(RATE), OffHeap.memory())) {
                for (int set = 0; set < sets; set++) {
                    long[] members = LongStream.range((long) set * keys / sets, (set + 1L) * keys / sets)
                            .toArray();
                    int number = builder.addSet("set-" + set);
                    Arrays.stream(members).forEach(key -> builder.add(key, number));
                    try (MembershipFilter fuse =
                            Filters.build(BuildSpec.fuse(RATE / sets), members, OffHeap.memory())) {
                        fuseBytes += fuse.info().bytes();
                    }
                }
                try (SetIndex index = builder.build()) {
                    long bytes = index.info().bytes();
                    print(
                            "%,d sets: %.2f bits per key, fuse filters %.2f, ratio %.3f",
                            sets, 8.0 * bytes / keys, 8.0 * fuseBytes / keys, (double) bytes / fuseBytes);
                }
            }
        }
    }

    /** One set has all 100M keys. Each key is also in four of 99,998 small sets, and the last set is empty. */
    private static void build() {
        int keys = 100_000_000;
        int smallSets = 99_998;
        long start = System.nanoTime();
        try (SetIndexBuilder builder = Filters.builder(SetIndexSpec.of(RATE), OffHeap.file(Scratch.file()))) {
            int all = builder.addSet("all");
            LongStream.range(0, keys).forEach(key -> builder.add(key, all));
            for (int small = 0; small < smallSets; small++) {
                int set = builder.addSet("set-" + small);
                for (int shift = 0; shift < 4; shift++) {
                    for (long key = ((long) small + shift) % smallSets; key < keys; key += smallSets) {
                        builder.add(key, set);
                    }
                }
            }
            builder.addSet("empty");
            try (SetIndex index = builder.build()) {
                print(
                        "500M memberships: %.0f s, %,d bytes, heap of %d MiB",
                        (System.nanoTime() - start) / 1e9,
                        index.info().bytes(),
                        Runtime.getRuntime().maxMemory() >> 20);
                for (long key = 0; key < keys; key += 97) {
                    for (int shift = 0; shift < 4; shift++) {
                        if (!index.mightBeIn(key, all)
                                || !index.mightBeIn(key, 1 + Math.floorMod(key - shift, smallSets))) {
                            throw new IllegalStateException("the index lost key " + key);
                        }
                    }
                }
            }
        }
    }

    private static void reload() throws IOException, InterruptedException {
        Path directory = Files.createDirectory(Scratch.file());
        List<ReloadingFilter> filters = new ArrayList<>();
        int threadsBefore = Thread.activeCount();
        try (MembershipFilter filter = Filters.build(BuildSpec.fuse(RATE), new long[] {1}, OffHeap.memory())) {
            for (int i = 0; i < FILES; i++) {
                Path file = directory.resolve(i + ".osv");
                file.toFile().deleteOnExit();
                try (var out = Files.newOutputStream(file)) {
                    filter.writeTo(out);
                }
                filters.add(ReloadingFilter.open(file));
            }
        }
        Thread.sleep(Duration.ofSeconds(5));
        var system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long cpuBefore = system.getProcessCpuTime();
        Duration rest = Duration.ofSeconds(20);
        Thread.sleep(rest);
        double share = (double) (system.getProcessCpuTime() - cpuBefore) / rest.toNanos();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            print(
                    "%,d reloading filters: %d more threads, %d descriptors in the JVM, %.2f%% of a core",
                    FILES, Thread.activeCount() - threadsBefore, descriptors.count(), 100 * share);
        }
        filters.forEach(ReloadingFilter::close);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
