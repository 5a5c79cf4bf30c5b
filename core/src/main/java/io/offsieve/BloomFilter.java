package io.offsieve;

/**
 * A cache-line-blocked Bloom filter. Look-ups are wait-free and adds lock-free. It never refuses a key: past its
 * capacity the rate rises, which {@link #computeStats()} reports.
 */
public interface BloomFilter extends MergeableFilter {
    /**
     * Keeps the keys that {@code other} may hold too. A key in both stays present throughout; a key in this filter
     * alone may go, even one added during the call.
     *
     * @throws IllegalArgumentException if the two differ in kind, seed, recipe or geometry; nothing is changed
     */
    void intersect(MembershipFilter other);
}
