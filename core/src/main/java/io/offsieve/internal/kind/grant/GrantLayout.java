package io.offsieve.internal.kind.grant;

import io.offsieve.FilterKind;
import io.offsieve.MembershipFilter;
import io.offsieve.SizedSpec;
import io.offsieve.WindowedSpec;
import io.offsieve.internal.filter.Layout;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Mix;
import java.time.Duration;
import java.util.Locale;

/**
 * Buckets of one line each, then a line for the shared clock; see {@link GrantTable}. The clock comes last so that
 * a snapshot, which copies in order, never holds a slot that is newer than its clock.
 *
 * @param buckets a prime, so that a probe sequence visits none twice
 * @param countBits the bits of a slot that count grants
 * @param sliceMillis the length of a time slice, or 0 without a window
 * @param slices the further slices for which a grant counts after its own
 */
public record GrantLayout(long buckets, int countBits, long sliceMillis, int slices) implements Layout {
    static final int SLOTS = 7;
    static final int PAYLOAD_BITS = 42;

    private static final int MAX_LIMIT = 1_000_000;
    // Expiry leaves holes that lengthen probes, so a window needs a lower load.
    private static final double WINDOW_LOAD = 0.68;
    private static final double LASTING_LOAD = 0.8;
    // More live slots than an absent key meets, on average, at either load.
    private static final double SLOTS_COMPARED = 40;

    public GrantLayout {
        Limits.require("buckets", buckets, 2, Limits.MAX_BYTES / Limits.LINE);
        Limits.require("count bits", countBits, 1, 20);
        Limits.require("slices", slices, 0, 64);
        Limits.require("slice length", sliceMillis, slices == 0 ? 0 : 1, slices == 0 ? 0 : 1L << 42);
    }

    public static GrantLayout of(Request request, long[] fields) {
        GrantLayout layout =
                new GrantLayout(fields[0], Math.toIntExact(fields[1]), fields[2], Math.toIntExact(fields[3]));
        Limits.require("highest limit", maxLimit(request), 1, Bits.low(layout.countBits));
        return layout;
    }

    public static GrantLayout plan(Request request) {
        long maxLimit = Limits.require("highest limit", maxLimit(request), 1, MAX_LIMIT);
        long window = request.windowMillis();
        // A cap's key takes a slot for each slice in which it was granted, so fewer slices save it room.
        long sliceMillis = Math.ceilDiv(window, request.kind() == FilterKind.CAP ? 16 : 32);
        int slices = window == 0 ? 0 : (int) Math.ceilDiv(window, sliceMillis);
        double slots = (double) request.keys()
                * Math.min(maxLimit, slices + 1L)
                * (window == 0 ? 1 / LASTING_LOAD : (slices + 1.0) / slices / WINDOW_LOAD);
        long buckets = Limits.requireFits((slots / SLOTS + 8) * Limits.LINE) / Limits.LINE;
        while (!isPrime(buckets)) {
            buckets++;
        }
        GrantLayout layout =
                new GrantLayout(buckets, Long.SIZE - Long.numberOfLeadingZeros(maxLimit), sliceMillis, slices);
        if (layout.rate(request.keys()) > request.tableRate()) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT,
                    "%s; the lowest is %.2g",
                    request.unreachable().getMessage(),
                    layout.rate(request.keys()) + Mix.digestFloor(request.keys())));
        }
        return layout;
    }

    static SizedSpec<?, ?> windowed(WindowedSpec<?, ?> spec, Request request) {
        return request.windowMillis() == 0 ? spec : spec.withWindow(Duration.ofMillis(request.windowMillis()));
    }

    static long maxLimit(Request request) {
        return request.kind() == FilterKind.CAP ? request.kindLimit() : 1;
    }

    private static boolean isPrime(long number) {
        for (long divisor = 2; divisor * divisor <= number; divisor++) {
            if (number % divisor == 0) {
                return false;
            }
        }
        return true;
    }

    long clockAt() {
        return buckets * Limits.LINE;
    }

    @Override
    public long[] fields() {
        return new long[] {buckets, countBits, sliceMillis, slices};
    }

    @Override
    public long bodyBytes() {
        return clockAt() + Limits.LINE;
    }

    @Override
    public double rate(long keys) {
        return Math.min(SLOTS_COMPARED, (double) keys) / (1L << (PAYLOAD_BITS - countBits));
    }

    @Override
    public int cacheLines() {
        return 1;
    }

    @Override
    public MembershipFilter attach(StoredFilter stored) {
        return stored.request().kind() == FilterKind.CAP ? new Cap(stored, this) : new Dedupe(stored, this);
    }

    @Override
    public String toString() {
        return buckets + " buckets of 7 slots; " + (PAYLOAD_BITS - countBits) + "-bit fingerprints"
                + (slices == 0 ? "" : "; slices of " + sliceMillis + " ms");
    }
}
