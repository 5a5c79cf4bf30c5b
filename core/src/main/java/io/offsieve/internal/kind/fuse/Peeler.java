package io.offsieve.internal.kind.fuse;

import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.memory.Words;
import io.offsieve.internal.platform.Workers;
import io.offsieve.internal.spill.HashBins;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Solves the partitions of a fuse filter, one after another, in arrays that it reuses.
 *
 * <p>For each cell it keeps the number of hashes that touch it, their XOR, and the XOR of whether it is their first,
 * second or third cell. If only one hash touches a cell, the XOR is that hash, which can then be <i>peeled</i>: set
 * aside and taken out of its other cells. Once all are peeled, giving the cells their values in reverse order satisfies
 * every key. None of this depends on the order of the keys, and so neither do the bytes.
 */
public final class Peeler {
    private static final int ATTEMPTS = 512;
    private static final int BYTES_PER_CELL = 22;

    private final FuseLayout layout;
    private final long span;
    private final int segment;
    private final long[] sums;
    private final byte[] counts;
    private final long[] sorted;
    private final int[] peeled;
    private int[] pending = new int[64];

    Peeler(FuseLayout layout) {
        this.layout = layout;
        this.span = (long) layout.segments() << layout.segmentBits();
        this.segment = 1 << layout.segmentBits();
        this.sums = new long[layout.cells()];
        this.counts = new byte[layout.cells()];
        this.sorted = new long[layout.cells()];
        this.peeled = new int[layout.cells()];
    }

    /** Returns the layout for the hashes in the bins, which must hold no repeats. */
    public static FuseLayout layout(HashBins bins, int width) {
        int partitions = FuseLayout.partitions(bins.size(0, HashBins.BINS));
        int each = HashBins.BINS / partitions;
        long largest = IntStream.range(0, partitions)
                .mapToLong(p -> bins.size(p * each, (p + 1) * each))
                .max()
                .orElseThrow();
        return FuseLayout.fit(partitions, largest, width);
    }

    public static void fill(HashBins bins, FuseLayout layout, MemorySegment body) {
        Words words = new Words(body, Access.SINGLE_THREAD);
        Workers.run(layout.partitions(), (long) BYTES_PER_CELL * layout.cells(), () -> {
            Peeler peeler = new Peeler(layout);
            return partition -> peeler.solve(bins, partition, words);
        });
    }

    private void solve(HashBins bins, int partition, Words body) {
        int each = HashBins.BINS / layout.partitions();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long multiplier = Mix.next(attempt) | 1;
            int keys = bins.read(partition * each, (partition + 1) * each, sums);
            sortBySegment(keys, multiplier);
            if (sum(keys, multiplier) && peel(multiplier) == keys) {
                assign(keys, multiplier);
                body.set((long) partition * Long.BYTES, multiplier);
                pack(body, layout.cellsAt() + (long) partition * layout.cells() / Byte.SIZE * layout.width());
                return;
            }
        }
        throw new IllegalStateException(
                "no fuse filter was found for these keys in " + ATTEMPTS + " attempts; try another seed");
    }

    /** Summing in this order stays within three segments at a time, and so within the cache. */
    private void sortBySegment(int keys, long multiplier) {
        int segments = layout.segments();
        int[] starts = new int[segments + 1];
        for (int i = 0; i < keys; i++) {
            starts[(int) Mix.scale(sums[i] * multiplier, segments) + 1]++;
        }
        for (int i = 1; i < segments; i++) {
            starts[i] += starts[i - 1];
        }
        for (int i = 0; i < keys; i++) {
            sorted[starts[(int) Mix.scale(sums[i] * multiplier, segments)]++] = sums[i];
        }
    }

    /** Returns false if a count overflows. */
    private boolean sum(int keys, long multiplier) {
        Arrays.fill(sums, 0);
        Arrays.fill(counts, (byte) 0);
        int signs = 0;
        for (int i = 0; i < keys; i++) {
            long hash = sorted[i];
            long draw = FuseTable.draw(hash, multiplier);
            long first = FuseTable.firstCell(draw, span);
            signs |= toggle(first, hash, 0, 4)
                    | toggle(FuseTable.secondCell(draw, first, segment), hash, 1, 4)
                    | toggle(FuseTable.thirdCell(draw, first, segment), hash, 2, 4);
        }
        return signs >= 0;
    }

    private int toggle(long index, long hash, int which, int step) {
        int cell = (int) index;
        sums[cell] ^= hash;
        byte count = (byte) ((counts[cell] + step) ^ which);
        counts[cell] = count;
        return count;
    }

    private int peel(long multiplier) {
        int done = 0;
        for (int start = 0; start < counts.length; start++) {
            pending[0] = start;
            for (int waiting = 1; waiting > 0; ) {
                int cell = pending[--waiting];
                if (counts[cell] >> 2 != 1) {
                    continue;
                }
                if (waiting + 3 > pending.length) {
                    pending = Arrays.copyOf(pending, 2 * pending.length);
                }
                long hash = sums[cell];
                long draw = FuseTable.draw(hash, multiplier);
                long first = FuseTable.firstCell(draw, span);
                waiting = release(first, hash, 0, waiting);
                waiting = release(FuseTable.secondCell(draw, first, segment), hash, 1, waiting);
                waiting = release(FuseTable.thirdCell(draw, first, segment), hash, 2, waiting);
                sorted[done] = hash;
                peeled[done++] = cell;
            }
        }
        return done;
    }

    private int release(long cell, long hash, int which, int waiting) {
        pending[waiting] = (int) cell;
        return waiting + Bits.oneIfZero((toggle(cell, hash, which, -4) >> 2) ^ 1);
    }

    /** Gives each cell its value. Peeling has left every sum zero, so the same array holds the values. */
    private void assign(int keys, long multiplier) {
        for (int i = keys - 1; i >= 0; i--) {
            long draw = FuseTable.draw(sorted[i], multiplier);
            long first = FuseTable.firstCell(draw, span);
            sums[peeled[i]] = sorted[i]
                    ^ sums[(int) first]
                    ^ sums[(int) FuseTable.secondCell(draw, first, segment)]
                    ^ sums[(int) FuseTable.thirdCell(draw, first, segment)];
        }
    }

    private void pack(Words body, long start) {
        int width = layout.width();
        long at = start;
        long word = 0;
        int used = 0;
        for (long sum : sums) {
            long cell = sum & Bits.low(width);
            word |= cell << used;
            used += width;
            if (used >= Long.SIZE) {
                body.set(at, word);
                at += Long.BYTES;
                used -= Long.SIZE;
                word = cell >>> (width - used);
            }
        }
    }
}
