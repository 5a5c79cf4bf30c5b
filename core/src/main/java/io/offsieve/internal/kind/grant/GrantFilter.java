package io.offsieve.internal.kind.grant;

import io.offsieve.FilterStats;
import io.offsieve.internal.filter.AbstractFilter;
import io.offsieve.internal.format.StoredFilter;

/** What a deduplicator and a frequency cap share: all but the verb. */
abstract class GrantFilter extends AbstractFilter {
    private static final double CROWDED = 0.88;

    final GrantTable table;
    private final GrantLayout layout;

    GrantFilter(StoredFilter stored, GrantLayout layout) {
        super(stored);
        this.layout = layout;
        this.table = new GrantTable(words, layout, stored.clock());
    }

    final boolean grant(long key, int limit) {
        words.beginWrite();
        table.tick();
        int outcome = table.tryGrant(hash(key), limit);
        if (outcome == GrantTable.NO_ROOM) {
            throw full(0, 0);
        }
        return outcome == GrantTable.GRANTED;
    }

    public final int count(long key) {
        words.beginRead();
        return table.count(hash(key), table.millis());
    }

    @Override
    public final boolean mightContain(long key) {
        return count(key) > 0;
    }

    @Override
    protected final long touch(long[] hashes, int count) {
        long seen = 0;
        for (int i = 0; i < count; i++) {
            seen += table.touch(hashes[i]);
        }
        return seen;
    }

    @Override
    protected final int selectChunk(long[] hashes, int count, int first, int[] hits, int found) {
        prefetch(hashes, count);
        long millis = table.millis();
        int total = found;
        for (int i = 0; i < count; i++) {
            hits[total] = first + i;
            total += Integer.signum(table.count(hashes[i], millis));
        }
        return total;
    }

    @Override
    public final FilterStats computeStats() {
        beginScan();
        long live = table.liveSlots();
        double fill = (double) live / GrantLayout.SLOTS / layout.buckets();
        return stats(fill, (double) live, layout.rate(live), fill > CROWDED, shareOfCapacity((double) live));
    }
}
