package io.offsieve.internal.kind.grant;

import io.offsieve.FilterKind;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.filter.Layout;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Limits;

/**
 * A deduplicator or a cap in format 1. Buckets of one line each, then a line for the shared clock; see {@link Format1Table}. The clock comes last so that
 * a snapshot, which copies in order, never holds a slot that is newer than its clock.
 *
 * @param buckets a prime, so that a probe sequence visits none twice
 * @param countBits the bits of a slot that count grants
 * @param sliceMillis the length of a time slice, or 0 without a window
 * @param slices the further slices for which a grant counts after its own
 */
record Format1Layout(long buckets, int countBits, long sliceMillis, int slices) implements Layout {
    static final int SLOTS = 7;
    static final int PAYLOAD_BITS = 42;

    // More live slots than an absent key meets, on average, at capacity.
    private static final double SLOTS_COMPARED = 40;

    Format1Layout {
        Limits.require("buckets", buckets, 2, Limits.MAX_BYTES / Limits.LINE);
        Limits.require("count bits", countBits, 1, 20);
        Limits.require("slices", slices, 0, 64);
        Limits.require("slice length", sliceMillis, slices == 0 ? 0 : 1, slices == 0 ? 0 : 1L << 42);
    }

    static Format1Layout of(Request request, long[] fields) {
        Format1Layout layout =
                new Format1Layout(fields[0], Math.toIntExact(fields[1]), fields[2], Math.toIntExact(fields[3]));
        Limits.require("highest limit", maxLimit(request), 1, Bits.low(layout.countBits));
        return layout;
    }

    private static long maxLimit(Request request) {
        return request.kind() == FilterKind.CAP ? request.kindLimit() : 1;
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
        return GrantFilter.over(stored, new Format1Table(stored, this));
    }

    @Override
    public String toString() {
        return buckets + " buckets of 7 slots; " + (PAYLOAD_BITS - countBits) + "-bit fingerprints"
                + (slices == 0 ? "" : "; slices of " + sliceMillis + " ms");
    }
}
