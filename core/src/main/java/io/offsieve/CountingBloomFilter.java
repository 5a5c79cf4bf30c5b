package io.offsieve;

/**
 * A Bloom filter of small counters, from which keys can be removed. It never refuses an add, and a union adds the
 * counts. It is thread-safe: look-ups are wait-free, and adds and removes are lock-free.
 *
 * <p>Its capacity is a number of adds that have not been removed, so a repeat counts as one more. No count is lost,
 * however high it gets: once every add has been removed, the filter is as new.
 *
 * {@snippet :
 * try (CountingBloomFilter open = Filters.create(CountingSpec.of(10_000, 0.01), OffHeap.memory())) {
 *     open.add(42);
 *     open.add(42);
 *     open.remove(42);
 *     assert open.estimateCount(42) == 1;
 * }
 * }
 */
public interface CountingBloomFilter extends RemovableFilter, MergeableFilter {
    /**
     * Estimates a key's adds less its removes.
     *
     * @param key the key
     * @return a number that is never too low, except that 15 stands for 15 or more
     */
    int estimateCount(long key);

    /**
     * Does the same as {@link #estimateCount(long)} for text, prepared by the filter's {@link KeyRecipe}.
     *
     * @param text the key as text
     * @return at least the text's adds less its removes, up to 15
     * @throws IllegalArgumentException if the text is not of the recipe's form
     */
    int estimateCount(String text);
}
