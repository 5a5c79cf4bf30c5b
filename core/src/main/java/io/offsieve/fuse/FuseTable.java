package io.offsieve.fuse;

import io.offsieve.internal.Bits;
import io.offsieve.internal.Mix;
import io.offsieve.internal.Words;
import java.util.Arrays;

/**
 * A binary fuse filter (Graf and Lemire, 2022), split into partitions that are built apart. A key is present if its
 * three cells, in neighbouring segments, XOR to its fingerprint. A partition's multiplier is its seed.
 */
public final class FuseTable {
    private final Words words;
    private final long[] multipliers;
    private final long span;
    private final int segment;
    private final long cells;
    private final long cellsAt;
    private final int width;
    private final long mask;
    private final long emptiness;

    public FuseTable(Words words, FuseLayout layout) {
        this.words = words;
        this.multipliers = new long[layout.partitions()];
        Arrays.setAll(multipliers, partition -> words.get((long) partition * Long.BYTES));
        this.span = (long) layout.segments() << layout.segmentBits();
        this.segment = 1 << layout.segmentBits();
        this.cells = layout.cells();
        this.cellsAt = layout.cellsAt();
        this.width = layout.width();
        this.mask = Bits.low(width);
        this.emptiness = layout.segments() == 0 ? 1 : 0;
    }

    public static long draw(long hash, long multiplier) {
        long product = hash * multiplier;
        return product ^ (product >>> 32);
    }

    public static int firstCell(long draw, long span) {
        return (int) Mix.scale(draw, span);
    }

    public static int secondCell(long draw, int first, int segment) {
        return (first + segment) ^ ((int) (draw >>> 18) & (segment - 1));
    }

    public static int thirdCell(long draw, int first, int segment) {
        return (first + 2 * segment) ^ ((int) draw & (segment - 1));
    }

    /** Returns zero if the hash is present. */
    public long mismatch(long hash) {
        int partition = (int) Mix.scale(hash, multipliers.length);
        long draw = draw(hash, multipliers[partition]);
        int first = firstCell(draw, span);
        int second = secondCell(draw, first, segment);
        int third = thirdCell(draw, first, segment);
        long base = partition * cells;
        long sum;
        if (width == Byte.SIZE) {
            base += cellsAt;
            sum = words.getByte(base + first) ^ words.getByte(base + second) ^ words.getByte(base + third);
        } else {
            sum = cell(base + first) ^ cell(base + second) ^ cell(base + third);
        }
        return ((sum ^ hash) & mask) | emptiness;
    }

    private long cell(long index) {
        long bit = index * width;
        return words.get(cellsAt + (bit >>> 3)) >>> (bit & 7);
    }
}
