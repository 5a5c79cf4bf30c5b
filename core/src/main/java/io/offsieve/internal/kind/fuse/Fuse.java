package io.offsieve.internal.kind.fuse;

import io.offsieve.FilterStats;
import io.offsieve.internal.filter.AbstractFilter;
import io.offsieve.internal.format.StoredFilter;

/** A filter that is one {@link FuseTable}. */
final class Fuse extends AbstractFilter {
    private final FuseLayout layout;
    private final FuseTable table;

    Fuse(StoredFilter stored, FuseLayout layout) {
        super(stored);
        this.layout = layout;
        this.table = new FuseTable(words, layout);
    }

    @Override
    public boolean mightContain(long key) {
        words.beginRead();
        return table.mismatch(hash(key)) == 0;
    }

    @Override
    protected int selectChunk(long[] hashes, int count, int first, int[] hits, int found) {
        if (outgrowsCache(words.bytes())) {
            table.mismatchOfAll(hashes, count, CHUNK);
        } else {
            table.mismatchOfAll(hashes, count);
        }
        return selectZeros(hashes, count, first, hits, found);
    }

    @Override
    public FilterStats computeStats() {
        beginScan();
        long keys = stored.request().keys();
        return stats((double) keys / layout.partitions() / layout.cells(), (double) keys, layout.rate(keys), false, 1);
    }
}
