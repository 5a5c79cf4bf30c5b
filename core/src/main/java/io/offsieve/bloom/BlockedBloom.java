package io.offsieve.bloom;

import io.offsieve.BloomFilter;
import io.offsieve.FilterStats;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.AbstractMutableFilter;
import io.offsieve.internal.Image;
import io.offsieve.internal.Words;

/** A {@link BloomFilter}: one {@link BloomTable} that fills the body. */
sealed class BlockedBloom extends AbstractMutableFilter implements BloomFilter {
    final BloomTable table;

    private BlockedBloom(Image image, BloomLayout layout) {
        super(image);
        this.table = new BloomTable(words, layout);
    }

    /**
     * The common shapes get a class each. Their single calls then stay small enough for the JIT to inline, whatever
     * other shapes the JVM has run (benchmark "mixed").
     */
    static BlockedBloom over(Image image, BloomLayout layout) {
        if (layout.isWindow()) {
            return new Window(image, layout);
        }
        return layout.isPair() ? new Pair(image, layout) : new BlockedBloom(image, layout);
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
    protected long touch(long[] hashes, int count) {
        return table.touch(hashes, count);
    }

    @Override
    protected int selectStage(long[] hashes, int count, int first, int[] hits, int found) {
        prefetch(hashes, count);
        return table.select(hashes, count, first, hits, found);
    }

    @Override
    protected int addStage(long[] hashes, int count) {
        table.addAll(hashes, count);
        return count;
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
        beginScan();
        Census census = table.census();
        return stats(census.fill(), census.keys(), census.rate(), census.fill() == 1);
    }

    private static final class Window extends BlockedBloom {
        private final long windows;
        private final int patternRow;

        Window(Image image, BloomLayout layout) {
            super(image, layout);
            this.windows = layout.windows();
            this.patternRow = layout.patternRow();
        }

        @Override
        public boolean mightContain(long key) {
            Words memory = words;
            memory.beginRead();
            return Windows.missing(memory, windows, patternRow, hash(key)) == 0;
        }

        @Override
        public void add(long key) {
            Words memory = words;
            memory.beginWrite();
            Windows.add(memory, 0, windows, patternRow, hash(key));
        }
    }

    private static final class Pair extends BlockedBloom {
        Pair(Image image, BloomLayout layout) {
            super(image, layout);
        }

        @Override
        public boolean mightContain(long key) {
            words.beginRead();
            return table.missingInPair(hash(key)) == 0;
        }

        @Override
        public void add(long key) {
            words.beginWrite();
            table.addToPair(hash(key));
        }
    }
}
