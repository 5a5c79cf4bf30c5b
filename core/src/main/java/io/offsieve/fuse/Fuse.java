package io.offsieve.fuse;

import io.offsieve.FilterStats;
import io.offsieve.internal.AbstractFilter;
import io.offsieve.internal.Image;

/** A filter that is one {@link FuseTable}. */
final class Fuse extends AbstractFilter {
    private final FuseLayout layout;
    private final FuseTable table;

    Fuse(Image image, FuseLayout layout) {
        super(image);
        this.layout = layout;
        this.table = new FuseTable(words, layout);
    }

    @Override
    public boolean mightContain(long key) {
        words.beginRead();
        return table.mismatch(hash(key)) == 0;
    }

    @Override
    protected int selectStage(long[] hashes, int count, int first, int[] hits, int found) {
        table.locate(hashes, count, STAGE);
        return table.test(hashes, count, STAGE, first, hits, found);
    }

    @Override
    public FilterStats computeStats() {
        beginScan();
        long keys = image.request().keys();
        return stats((double) keys / layout.partitions() / layout.cells(), (double) keys, layout.rate(keys), false);
    }
}
