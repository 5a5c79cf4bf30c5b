package io.offsieve.internal.kind.fuse;

import io.offsieve.MembershipFilter;
import io.offsieve.internal.filter.Layout;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.spill.HashBins;

/**
 * A multiplier for each partition, then the partitions' cells, bit-packed. All partitions have one shape, so a
 * look-up needs no directory.
 *
 * @param partitions a power of two
 * @param segments the segments in which a key's first cell may lie; two more follow them. Zero for an empty set
 * @param width bits per cell
 */
public record FuseLayout(int partitions, int segmentBits, int segments, int width) implements Layout {
    public static final int MAX_PARTITIONS = HashBins.BINS;
    public static final int MAX_WIDTH = 56;

    // Below a million keys a fuse filter needs more spare cells, and far above it the build leaves the cache.
    private static final int MIN_PARTITION_KEYS = 1_200_000;
    private static final int MAX_PARTITION_KEYS = 1 << 24;

    public FuseLayout {
        Limits.require("partitions", partitions, 1, Math.min(MAX_PARTITIONS, Integer.highestOneBit(partitions)));
        Limits.require("segment bits", segmentBits, 2, 18);
        Limits.require("segments", segments, 0, 1 << (28 - segmentBits));
        Limits.require("fingerprint width", width, 1, MAX_WIDTH);
    }

    public static FuseLayout of(long[] fields) {
        return new FuseLayout(
                Math.toIntExact(fields[0]),
                Math.toIntExact(fields[1]),
                Math.toIntExact(fields[2]),
                Math.toIntExact(fields[3]));
    }

    /** A build sizes for its largest partition, which this can only expect. */
    public static FuseLayout plan(Request request) {
        int partitions = partitions(request.keys());
        double each = (double) request.keys() / partitions;
        return fit(
                partitions, Math.round(each + Math.sqrt(2 * each * Math.log(partitions))), width(request.tableRate()));
    }

    /** The 1% of grace lets 0.39% mean 1/256. */
    public static int width(double rate) {
        return Math.clamp((long) Math.ceil(-StrictMath.log(1.01 * rate) / StrictMath.log(2)), 1, MAX_WIDTH);
    }

    public static int partitions(long keys) {
        return Math.clamp(Long.highestOneBit(keys / MIN_PARTITION_KEYS), 1, MAX_PARTITIONS);
    }

    /** The two formulas are Graf and Lemire's for three cells per key; the floor leaves 0.002 of their 1.125 to rounding. */
    public static FuseLayout fit(int partitions, long keysEach, int width) {
        if (keysEach > MAX_PARTITION_KEYS) {
            throw new IllegalArgumentException("a fuse filter holds at most 17 billion keys");
        }
        double log = StrictMath.log((double) Math.max(2, keysEach));
        int segmentBits = Math.clamp((long) (log / StrictMath.log(3.33) + 2.11), 2, 18);
        double cells = keysEach * Math.max(1.123, 0.875 + 0.25 * StrictMath.log(1e6) / log);
        int segments = keysEach == 0 ? 0 : Math.max(1, (int) Math.ceil(cells / (1 << segmentBits)) - 2);
        return new FuseLayout(partitions, segmentBits, segments, width);
    }

    /** Cells per partition; a multiple of 64, so that partitions share no word. */
    public int cells() {
        return (((segments + 2) << segmentBits) + 63) & -64;
    }

    public long cellsAt() {
        return (long) partitions * Long.BYTES;
    }

    @Override
    public long[] fields() {
        return new long[] {partitions, segmentBits, segments, width};
    }

    /** A spare word follows the cells, since each is read as part of a whole word. */
    @Override
    public long bodyBytes() {
        return Limits.wholeLines(cellsAt() + (long) partitions * cells() / Byte.SIZE * width + Long.BYTES);
    }

    @Override
    public double rate(long keys) {
        return segments == 0 ? 0 : Math.scalb(1.0, -width);
    }

    @Override
    public int cacheLines() {
        return 3;
    }

    @Override
    public boolean immutable() {
        return true;
    }

    @Override
    public MembershipFilter attach(StoredFilter stored) {
        return new Fuse(stored, this);
    }

    @Override
    public String toString() {
        return partitions + " x " + cells() + " cells of " + width + " bits";
    }
}
