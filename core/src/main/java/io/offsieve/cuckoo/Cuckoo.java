package io.offsieve.cuckoo;

import io.offsieve.CuckooFilter;
import io.offsieve.FilterStats;
import io.offsieve.internal.AbstractRemovableFilter;
import io.offsieve.internal.Draft;
import io.offsieve.internal.Header;
import io.offsieve.internal.Image;
import io.offsieve.internal.Versions;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.LongPredicate;

/** A {@link CuckooFilter}; {@link CuckooTable} has the protocol. */
final class Cuckoo extends AbstractRemovableFilter implements CuckooFilter {
    private final CuckooLayout layout;
    private final Versions versions;
    private final CuckooTable table;
    private final LongPredicate contains;

    Cuckoo(Image image, CuckooLayout layout) {
        super(image);
        this.layout = layout;
        this.versions = layout.versions();
        versions.requireUntorn(image);
        this.table = new CuckooTable(image, layout);
        this.contains = table::contains;
    }

    @Override
    public boolean mightContain(long key) {
        words.beginRead();
        return table.contains(hash(key));
    }

    @Override
    public boolean tryAdd(long key) {
        words.beginWrite();
        return table.tryAdd(hash(key));
    }

    @Override
    public void add(long key) {
        if (!tryAdd(key)) {
            throw full(0, 0);
        }
    }

    @Override
    public boolean remove(long key) {
        words.beginWrite();
        return table.remove(hash(key));
    }

    @Override
    protected long touch(long[] hashes, int count) {
        long seen = 0;
        for (int i = 0; i < count; i++) {
            seen += table.touch(hashes[i]);
        }
        return seen;
    }

    @Override
    protected int selectStage(long[] hashes, int count, int first, int[] hits, int found) {
        long before = versions.sum(words);
        int total = table.probeAll(hashes, count, STAGE, first, hits, found);
        return versions.sum(words) == before ? total : selectOneByOne(contains, hashes, count, first, hits, found);
    }

    @Override
    protected int addStage(long[] hashes, int count) {
        int i = 0;
        while (i < count && table.tryAdd(hashes[i])) {
            i++;
        }
        return i;
    }

    @Override
    protected List<MemorySegment> snapshot(Arena scratch) {
        return image.header().sealed()
                ? super.snapshot(scratch)
                : List.of(versions.stableCopy(image, scratch, copy -> true).segment());
    }

    @Override
    public Draft copy(Arena scratch) {
        beginScan();
        return Draft.startingWith(
                Header.of(image.request(), layout.inNewestFormat()), snapshot(scratch), mirrors -> {});
    }

    @Override
    public FilterStats computeStats() {
        beginScan();
        double fill = (double) table.usedSlots() / layout.buckets() / layout.slots();
        long keys = table.distinctEntries();
        return stats(fill, (double) keys, layout.rate(keys), fill > layout.ratedLoad() + 0.01);
    }
}
