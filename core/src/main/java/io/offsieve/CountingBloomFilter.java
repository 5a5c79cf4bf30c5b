package io.offsieve;

/**
 * A blocked Bloom filter of small counters. Look-ups are wait-free; adds and removes are lock-free, and no add is
 * refused. A union adds the counts.
 *
 * <p>Its capacity is a number of adds that have not been removed, so a repeat counts as one more. No count is lost,
 * however high it gets: once all is removed, the filter is as new.
 */
public interface CountingBloomFilter extends RemovableFilter, MergeableFilter {
    /** Returns at least the key's adds less its removes; 15 stands for 15 or more. */
    int estimateCount(long key);
}
