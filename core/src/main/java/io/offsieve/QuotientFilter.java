package io.offsieve;

/**
 * A filter that counts each key's adds, and can be merged and doubled without the keys. A union adds the counts. If
 * they do not fit, it throws {@link FilterFullException} and leaves some of the keys added.
 *
 * <p>It is thread-safe. Look-ups never wait for a writer. Writers hold a lock, one at a time, so a paused writer holds
 * up the others, which throw {@link FilterFileException} after 10 seconds. If a writer dies, the next one finishes its
 * change.
 *
 * {@snippet :
 * try (QuotientFilter views = Filters.create(QuotientSpec.of(10_000, 0.001), OffHeap.memory())) {
 *     views.add(7);
 *     views.add(7);
 *     assert views.count(7) == 2;
 * }
 * }
 */
public interface QuotientFilter extends RemovableFilter, MergeableFilter {
    /**
     * Adds a key if it fits.
     *
     * @param key the key
     * @return false if there is no room, in which case the key was not added
     */
    boolean tryAdd(long key);

    /**
     * Counts a key's adds less its removes. A key's repeats take one further slot for each digit of their number.
     *
     * @param key the key
     * @return the count, which is too high only at the false-positive rate; or {@link Long#MAX_VALUE} if a file of
     *     format 1 has lost it
     */
    long count(long key);

    /**
     * Does the same as {@link #tryAdd(long)} for text, prepared by the filter's {@link KeyRecipe}.
     *
     * @param text the key as text
     * @return false if there is no room, in which case the text was not added
     * @throws IllegalArgumentException if the text is not of the recipe's form
     */
    boolean tryAdd(String text);

    /**
     * Does the same as {@link #count(long)} for text, prepared by the filter's {@link KeyRecipe}.
     *
     * @param text the key as text
     * @return the text's adds less its removes
     * @throws IllegalArgumentException if the text is not of the recipe's form
     */
    long count(String text);
}
