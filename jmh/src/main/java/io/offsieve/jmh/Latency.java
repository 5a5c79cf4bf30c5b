package io.offsieve.jmh;

import com.sun.management.ThreadMXBean;
import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.ReloadingFilter;
import io.offsieve.jmh.contest.Scratch;
import io.offsieve.offheap.OffHeap;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * Paced runs at 100,000 operations a second. Each latency counts from when the operation was due, not from when it
 * began, so a stall is charged to every operation that it delays.
 */
public final class Latency {
    private static final long INTERVAL_NANOS = 10_000;
    private static final int SECONDS = 30;
    private static final int PER_MILLISECOND = 100;
    private static final int SLICES = 32;

    private Latency() {}

    /** Prints a table, in nanoseconds. */
    public static void main(String[] args) {
        System.out.println(
                "| 100,000 a second | p50 | p90 | p99 | p99.9 | p99.99 | bytes allocated |\n|---|---|---|---|---|---|---|");
        pace("empty loop", key -> key == 0, 0);
        paceFullDeduplicator(3200);
        paceFullDeduplicator(300_000);
        Path file = Scratch.file();
        try (BloomFilter source = Filters.create(BloomSpec.of(1_000_000, 0.01), OffHeap.memory())) {
            OffHeap.publish(file, source);
            try (ReloadingFilter filter = ReloadingFilter.open(file);
                    ScheduledExecutorService publisher = Executors.newSingleThreadScheduledExecutor()) {
                pace("ReloadingFilter, at rest", filter::mightContain, 0);
                Future<?> publishing = publisher.scheduleWithFixedDelay(
                        () -> OffHeap.publish(file, source), 0, 500, TimeUnit.MILLISECONDS);
                pace("ReloadingFilter, 2 swaps a second", filter::mightContain, 0);
                publishing.cancel(false);
            }
        }
    }

    /** A window and a half of traffic is replayed first, so that the table is at its capacity and old ids expire. */
    private static void paceFullDeduplicator(int windowMillis) {
        ReplayClock clock = new ReplayClock();
        long capacity = (long) windowMillis * PER_MILLISECOND;
        DedupeSpec spec = DedupeSpec.of(capacity, 1e-9)
                .withWindow(Duration.ofMillis(windowMillis))
                .withClock(clock);
        try (Deduplicator seen = Filters.create(spec, OffHeap.file(Scratch.file()))) {
            long[] ids = new long[PER_MILLISECOND];
            int[] winners = new int[ids.length];
            for (; clock.replayed < windowMillis * 3L / 2; clock.replayed++) {
                Arrays.setAll(ids, i -> -1 - clock.replayed * PER_MILLISECOND - i);
                seen.addAllIfAbsent(ids, 0, ids.length, winners);
            }
            seen.force();
            seen.preTouch();
            clock.goLive(windowMillis / SLICES);
            pace(
                    String.format(Locale.ROOT, "addIfAbsent, full at %,d ids", capacity),
                    seen::addIfAbsent,
                    windowMillis / SLICES);
        }
    }

    private static final class ReplayClock implements InstantSource {
        long replayed;
        private long liveSince;

        /** Goes on from the replay's end, with slices that turn when those of the machine's clock would. */
        void goLive(int sliceMillis) {
            liveSince = (System.currentTimeMillis() - replayed) / sliceMillis * sliceMillis;
        }

        @Override
        public long millis() {
            return liveSince == 0 ? replayed : System.currentTimeMillis() - liveSince;
        }

        @Override
        public Instant instant() {
            return Instant.ofEpochMilli(millis());
        }
    }

    private static void pace(String name, LongPredicate operation, int sliceMillis) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Histogram all = new Histogram(10_000_000_000L, 3);
        Histogram atTurns = new Histogram(all);
        // Short runs first, so that the JIT has compiled the loop as a whole.
        for (int warmUp = 0; warmUp < 50; warmUp++) {
            run(operation, 10_000, sliceMillis, all, atTurns);
        }
        all.reset();
        atTurns.reset();
        long allocated = threads.getCurrentThreadAllocatedBytes();
        run(operation, SECONDS * 1000 * PER_MILLISECOND, sliceMillis, all, atTurns);
        allocated = threads.getCurrentThreadAllocatedBytes() - allocated;
        print(name, all, allocated);
        if (sliceMillis > 0) {
            print("... in the first ms of each slice", atTurns, allocated);
        }
    }

    private static void run(LongPredicate operation, int calls, int sliceMillis, Histogram all, Histogram atTurns) {
        long due = System.nanoTime();
        for (int i = 0; i < calls; i++) {
            due += INTERVAL_NANOS;
            boolean atTurn = System.currentTimeMillis() % Math.max(1, sliceMillis) == 0;
            while (System.nanoTime() - due < 0) {
                // Spinning: a sleep would add its own wake-up time.
            }
            boolean answer = operation.test(due);
            long latency = System.nanoTime() - due + (answer ? 1 : 0);
            all.recordValue(latency);
            if (atTurn) {
                atTurns.recordValue(latency);
            }
        }
    }

    private static void print(String name, Histogram latencies, long allocated) {
        System.out.println(Stream.of(50.0, 90.0, 99.0, 99.9, 99.99)
                .map(percent -> String.format(Locale.ROOT, "%,d", latencies.getValueAtPercentile(percent)))
                .collect(Collectors.joining(" | ", "| " + name + " | ", " | " + allocated + " |")));
    }
}
