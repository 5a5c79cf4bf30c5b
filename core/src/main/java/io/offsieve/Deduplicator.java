package io.offsieve;

/**
 * Elects one winner per key among all threads and processes. Every operation is lock-free.
 *
 * <p>With a window, a key is remembered for at least the window from when it won, and is forgotten within a
 * sixteenth of the window (and 2 ms) after that. A repeat does not extend it. Time is the latest that any writer's
 * clock has shown, so it never runs backwards. {@link #mightContain} is the probe that records nothing.
 */
public interface Deduplicator extends MembershipFilter {
    /**
     * {@return true for at most one caller while the key is remembered} For a new key it is true for exactly one,
     * except at the false-positive rate.
     *
     * @param key the key
     * @throws FilterFullException if a burst has left no room to record the key, which is then undecided
     */
    boolean addIfAbsent(long key);

    /**
     * Decides text, prepared by the filter's {@link KeyRecipe}; see {@link #addIfAbsent(long)}.
     *
     * @param text the key as text
     * @return whether the caller got the key
     */
    boolean addIfAbsent(String text);

    /**
     * Decides {@code count} keys from {@code offset} on, in order.
     *
     * @param keys holds the keys
     * @param offset the index of the first one
     * @param count how many there are
     * @param winners receives the indexes into {@code keys} of those that won; it needs room for {@code count}
     * @return the number of winners
     * @throws FilterFullException which says how far the batch came, and how many had won by then
     */
    int addAllIfAbsent(long[] keys, int offset, int count, int[] winners);

    /** Blocks until all that was written so far is on the disk. Does nothing for a filter in memory. */
    void force();
}
