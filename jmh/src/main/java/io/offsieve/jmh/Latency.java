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
    private static final int SECONDS = 15;
    private static final int WINDOW_MILLIS = 3200;

    private Latency() {}

    /** Prints a table, in nanoseconds. */
    public static void main(String[] args) {
        System.out.println(
                "| 100,000 a second | p50 | p90 | p99 | p99.9 | p99.99 | bytes allocated |\n|---|---|---|---|---|---|---|");
        pace("empty loop", key -> key == 0, false);
        for (long capacity : new long[] {WINDOW_MILLIS * 100, 30_000_000}) {
            try (Deduplicator seen = Filters.create(
                    DedupeSpec.of(capacity, 1e-9).withWindow(Duration.ofMillis(WINDOW_MILLIS)),
                    OffHeap.file(Scratch.file()))) {
                seen.preTouch();
                pace(String.format(Locale.ROOT, "addIfAbsent, file for %,d ids", capacity), seen::addIfAbsent, true);
            }
        }
        Path file = Scratch.file();
        try (BloomFilter source = Filters.create(BloomSpec.of(1_000_000, 0.01), OffHeap.memory())) {
            OffHeap.publish(file, source);
            try (ReloadingFilter filter = ReloadingFilter.open(file);
                    ScheduledExecutorService publisher = Executors.newSingleThreadScheduledExecutor()) {
                pace("ReloadingFilter, at rest", filter::mightContain, false);
                Future<?> publishing = publisher.scheduleWithFixedDelay(
                        () -> OffHeap.publish(file, source), 0, 500, TimeUnit.MILLISECONDS);
                pace("ReloadingFilter, 2 swaps a second", filter::mightContain, false);
                publishing.cancel(false);
            }
        }
    }

    private static void pace(String name, LongPredicate operation, boolean showTurns) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Histogram all = new Histogram(10_000_000_000L, 3);
        Histogram atTurns = new Histogram(all);
        long allocated = 0;
        // The first seconds warm the JIT and fill the window.
        for (int second = -5; second < SECONDS; second++) {
            if (second == 0) {
                all.reset();
                atTurns.reset();
                allocated = threads.getCurrentThreadAllocatedBytes();
            }
            for (int part = 0; part < 10; part++) {
                run(operation, all, atTurns);
            }
        }
        allocated = threads.getCurrentThreadAllocatedBytes() - allocated;
        print(name, all, allocated);
        if (showTurns) {
            print("... in the first ms of each slice", atTurns, allocated);
        }
    }

    private static void run(LongPredicate operation, Histogram all, Histogram atTurns) {
        long due = System.nanoTime();
        for (int i = 0; i < 10_000; i++) {
            due += INTERVAL_NANOS;
            boolean atTurn = System.currentTimeMillis() % (WINDOW_MILLIS / 32) == 0;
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
