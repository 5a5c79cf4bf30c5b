package io.offsieve.bloom;

import io.offsieve.BloomFilter;
import io.offsieve.FilterStats;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.AbstractMutableFilter;
import io.offsieve.internal.Bits;
import io.offsieve.internal.Image;
import io.offsieve.internal.Words;

/** A {@link BloomFilter}: one {@link BloomTable} that fills the body. */
final class BlockedBloom extends AbstractMutableFilter implements BloomFilter {
    private final BloomTable table;

    BlockedBloom(Image image, BloomLayout layout) {
        super(image);
        this.table = new BloomTable(words, layout);
    }

    @Override
    public boolean mightContain(long key) {
        words.beginRead();
        return table.missing(hash(key)) == 0;
    }

    @Override
    public void add(long key) {
        words.beginWrite();
        table.add(hash(key));
    }

    @Override
    protected long touch(long[] keys, int from, int to) {
        long seen = 0;
        for (int i = from; i < to; i++) {
            seen += table.touch(hash(keys[i]));
        }
        return seen;
    }

    @Override
    protected int selectStage(long[] keys, int from, int to, int[] hits, int found) {
        int total = found;
        for (int i = from; i < to; i++) {
            hits[total] = i;
            total += Bits.oneIfZero(table.missing(hash(keys[i])));
        }
        return total;
    }

    @Override
    protected int addStage(long[] keys, int from, int to) {
        for (int i = from; i < to; i++) {
            table.add(hash(keys[i]));
        }
        return to;
    }

    @Override
    public void union(MembershipFilter other) {
        words.beginWrite();
        Words source = compatible(other, BlockedBloom.class).words;
        for (long offset = 0; offset < words.bytes(); offset += Long.BYTES) {
            words.or(offset, source.get(offset));
        }
    }

    @Override
    public void intersect(MembershipFilter other) {
        words.beginWrite();
        Words source = compatible(other, BlockedBloom.class).words;
        for (long offset = 0; offset < words.bytes(); offset += Long.BYTES) {
            words.and(offset, source.get(offset));
        }
    }

    @Override
    public FilterStats computeStats() {
        words.beginRead();
        Census census = table.census();
        return stats(census.fill(), census.keys(), census.rate(), census.fill() == 1);
    }
}
