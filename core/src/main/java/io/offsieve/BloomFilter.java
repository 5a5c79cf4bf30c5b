package io.offsieve;

/**
 * A Bloom filter that keeps each key's bits within a few cache lines. It never refuses a key: past its capacity the
 * false-positive rate rises, which {@link #computeStats()} reports. It is thread-safe: look-ups are wait-free, and adds
 * are lock-free.
 *
 * {@snippet :
 * try (BloomFilter seen = Filters.create(BloomSpec.of(1_000_000, 0.01), OffHeap.memory())) {
 *     seen.add("alice");
 *     assert seen.mightContain("alice");
 * }
 * }
 */
public interface BloomFilter extends MergeableFilter {
    /**
     * Keeps only the keys that {@code other} may hold too. A key that is in both filters stays present throughout the
     * call. A key that is in this filter alone may be dropped, even if it is added during the call.
     *
     * @param other a filter of the same spec, which is left unchanged
     * @throws IllegalArgumentException if the two differ in kind, seed, recipe or geometry; nothing is changed
     */
    void intersect(MembershipFilter other);
}
