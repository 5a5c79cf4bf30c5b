package io.offsieve.fuse;

import io.offsieve.FilterStats;
import io.offsieve.internal.AbstractFilter;
import io.offsieve.internal.Bits;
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
        words.beginReadOfConstant();
        return table.mismatch(hash(key)) == 0;
    }

    // Finding the cells is nearly all of a look-up, and its three loads overlap without help.
    @Override
    protected long touch(long[] keys, int from, int to) {
        return 0;
    }

    @Override
    protected int selectStage(long[] keys, int from, int to, int[] hits, int found) {
        int total = found;
        for (int i = from; i < to; i++) {
            hits[total] = i;
            total += Bits.oneIfZero(table.mismatch(hash(keys[i])));
        }
        return total;
    }

    @Override
    public FilterStats computeStats() {
        words.beginRead();
        long keys = image.request().keys();
        return stats((double) keys / layout.partitions() / layout.cells(), (double) keys, layout.rate(keys), false);
    }
}
