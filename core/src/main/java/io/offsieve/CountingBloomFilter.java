package io.offsieve;

/**
 * A blocked Bloom filter of 4-bit counters. Look-ups are wait-free; adds and removes are lock-free. A counter that
 * reaches 15 stays there, so a key that is added that often stays present for good. A union adds the counts.
 */
public interface CountingBloomFilter extends RemovableFilter, MergeableFilter {
    /** Returns at least the key's adds less its removes; 15 stands for 15 or more. */
    int estimateCount(long key);
}
