package io.offsieve.jmh;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Notes when a paced loop stalled and when it saw a swap, without allocating. Times are those of {@link System#nanoTime}. */
final class Stalls {
    private static final long THRESHOLD_NANOS = 20_000;
    private static final int CAPACITY = 1 << 16;
    private static final int SHOWN = 12;

    private final LongSupplier swapCount;
    private final long[] starts = new long[CAPACITY];
    private final long[] lengths = new long[CAPACITY];
    private final long[] inCalls = new long[CAPACITY];
    private final long[] swaps = new long[CAPACITY];
    private int stalls;
    private int swapsSeen;
    private long lastSwapCount;

    Stalls(LongSupplier swapCount) {
        this.swapCount = swapCount;
    }

    void reset() {
        stalls = 0;
        swapsSeen = 0;
        lastSwapCount = swapCount.getAsLong();
    }

    /** Takes when a call was first free to begin, so that the backlog of one stall does not count as further ones. */
    void record(long free, long began, long ended) {
        if (ended - free > THRESHOLD_NANOS && stalls < CAPACITY) {
            starts[stalls] = free;
            lengths[stalls] = ended - free;
            inCalls[stalls++] = ended - began;
        }
        long count = swapCount.getAsLong();
        if (count != lastSwapCount && swapsSeen < CAPACITY) {
            swaps[swapsSeen++] = ended;
            lastSwapCount = count;
        }
    }

    /** Takes the times at which the publisher began each file. */
    void printWorst(long[] publications) {
        System.out.printf(
                Locale.ROOT,
                "%n%d swaps; %d stalls of over %d microseconds.%n%n",
                swapsSeen,
                stalls,
                THRESHOLD_NANOS / 1000);
        System.out.println(
                "| Stall, microseconds | Of that, in the call | Its start after the nearest swap, ms | After the nearest publication began, ms |");
        System.out.println("|---|---|---|---|");
        IntStream.range(0, stalls)
                .boxed()
                .sorted(Comparator.comparingLong(i -> -lengths[i]))
                .limit(SHOWN)
                .forEach(i -> System.out.printf(
                        Locale.ROOT,
                        "| %,d | %,d | %+.2f | %+.2f |%n",
                        lengths[i] / 1000,
                        inCalls[i] / 1000,
                        millisAfterNearest(starts[i], Arrays.copyOf(swaps, swapsSeen)),
                        millisAfterNearest(starts[i], publications)));
    }

    private static double millisAfterNearest(long time, long[] events) {
        return Arrays.stream(events)
                .mapToObj(event -> (time - event) / 1e6)
                .min(Comparator.comparingDouble(Math::abs))
                .orElse(Double.NaN);
    }
}
