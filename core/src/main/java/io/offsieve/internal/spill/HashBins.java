package io.offsieve.internal.spill;

import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.platform.Workers;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** A stream of hashes, binned by their high bits so that each bin can be cleared of repeats within the cache. */
public final class HashBins {
    public static final int BINS = 1024;

    private static final int PAGE = PageStore.PAGE_LONGS;

    private final PageStore store;
    private final long[][] tails = new long[BINS][];
    private final int[] tailSizes = new int[BINS];
    private final int[][] pages = new int[BINS][];
    private final int[] pageCounts = new int[BINS];

    public HashBins(PageStore store) {
        this.store = store;
        Arrays.fill(tails, new long[0]);
        Arrays.fill(pages, new int[0]);
    }

    public void add(long hash) {
        add((int) Mix.scale(hash, BINS), hash);
    }

    /** Adds any word to a bin of the caller's choice. A bin keeps its words in order until repeats are removed. */
    public void add(int bin, long word) {
        if (tailSizes[bin] == tails[bin].length) {
            makeRoom(bin);
        }
        tails[bin][tailSizes[bin]++] = word;
    }

    private void makeRoom(int bin) {
        if (tailSizes[bin] < PAGE) {
            tails[bin] = Arrays.copyOf(tails[bin], Math.max(4, 4 * tailSizes[bin]));
            return;
        }
        if (pageCounts[bin] == pages[bin].length) {
            pages[bin] = Arrays.copyOf(pages[bin], 2 * pageCounts[bin] + 4);
        }
        int page = store.allocate();
        pages[bin][pageCounts[bin]++] = page;
        store.write(page, tails[bin], 0);
        tailSizes[bin] = 0;
    }

    public long size(int fromBin, int toBin) {
        long size = 0;
        for (int bin = fromBin; bin < toBin; bin++) {
            size += (long) pageCounts[bin] * PAGE + tailSizes[bin];
        }
        return size;
    }

    /** Copies bins to the start of an array, and returns how many hashes they hold. */
    public int read(int fromBin, int toBin, long[] target) {
        int count = 0;
        for (int bin = fromBin; bin < toBin; bin++) {
            for (int i = 0; i < pageCounts[bin]; i++, count += PAGE) {
                store.read(pages[bin][i], target, count);
            }
            System.arraycopy(tails[bin], 0, target, count, tailSizes[bin]);
            count += tailSizes[bin];
        }
        return count;
    }

    /** Hands over a bin piece by piece, as an array and the number of words at its start. */
    public void forEachPage(int bin, long[] page, ObjIntConsumer<long[]> reader) {
        for (int i = 0; i < pageCounts[bin]; i++) {
            store.read(pages[bin][i], page, 0);
            reader.accept(page, PAGE);
        }
        reader.accept(tails[bin], tailSizes[bin]);
    }

    /** Ends the adding, and returns the number of distinct hashes. */
    public long removeRepeats() {
        Workers.run(BINS, 64 * (size(0, BINS) / BINS), () -> {
            DistinctHashes distinct = new DistinctHashes();
            long[] page = new long[PAGE];
            return bin -> removeRepeats(bin, distinct, page);
        });
        return size(0, BINS);
    }

    private void removeRepeats(int bin, DistinctHashes distinct, long[] page) {
        long size = size(bin, bin + 1);
        if (size < 2) {
            return;
        }
        distinct.clear(size);
        forEachPage(bin, page, distinct::addAll);
        if (distinct.size() < size) {
            long[] hashes = distinct.toArray();
            pageCounts[bin] = hashes.length / PAGE;
            for (int i = 0; i < pageCounts[bin]; i++) {
                store.write(pages[bin][i], hashes, i * PAGE);
            }
            tails[bin] = Arrays.copyOfRange(hashes, pageCounts[bin] * PAGE, hashes.length);
            tailSizes[bin] = tails[bin].length;
        }
    }
}
