package io.offsieve.jmh.guava;

import io.offsieve.GuavaBloomFilter;
import io.offsieve.guava.GuavaFilter;
import io.offsieve.guava.GuavaFilters;
import io.offsieve.jmh.bloom.BloomPeers;
import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Ours;
import io.offsieve.offheap.OffHeap;

/** The guava kind. Its single calls box their numbers, as in a program that came from Guava. */
public final class OurGuava extends Ours.Any {
    private final GuavaFilter<Object> filter;

    public OurGuava(Cell cell) {
        filter = GuavaFilters.create(BloomPeers.Guava.funnel(cell), cell.keys(), cell.rate(), OffHeap.memory());
    }

    @Override
    public GuavaBloomFilter filter() {
        return filter.filter();
    }

    @Override
    public void add(long key) {
        filter.put(key);
    }

    @Override
    public boolean contains(long key) {
        return filter.mightContain(key);
    }

    @Override
    public void addAll(long[] keys, int from, int to) {
        filter().addAll(keys, from, to - from);
    }

    @Override
    public void add(String key) {
        filter.put(key);
    }

    @Override
    public boolean contains(String key) {
        return filter.mightContain(key);
    }

    @Override
    public void addAll(String[] keys, int from, int to) {
        filter().addAll(keys, from, to - from);
    }

    @Override
    public void add(byte[] key) {
        filter.put(key);
    }

    @Override
    public boolean contains(byte[] key) {
        return filter.mightContain(key);
    }

    @Override
    public void addAll(byte[][] keys, int from, int to) {
        filter().addAll(keys, from, to - from);
    }

    @Override
    public long select(byte[][] keys, int from, int to) {
        return filter().select(keys, from, to - from, HITS.get());
    }

    @Override
    public boolean batchesArrays() {
        return true;
    }
}
