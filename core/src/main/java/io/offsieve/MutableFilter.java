package io.offsieve;

/**
 * A filter that takes keys. Once {@code add} has returned, every look-up that starts later finds the key, in any
 * thread or process.
 */
public interface MutableFilter extends MembershipFilter {
    /**
     * Adds a key.
     *
     * @throws FilterFullException if this kind can run out of room and has; no earlier key is lost
     */
    void add(long key);

    /** Adds text, prepared by the filter's {@link KeyRecipe}. */
    void add(String text);

    /** Adds {@code count} keys from {@code offset} on, in order, overlapping their cache misses. */
    void addAll(long[] keys, int offset, int count);

    /**
     * Adds texts, each prepared as by {@link #add(String)}.
     *
     * @throws IllegalArgumentException if a text is not of the recipe's form; only some of those before it were added
     */
    void addAll(String[] texts, int offset, int count);

    /** Blocks until all that was written so far is on the disk. Does nothing for a filter in memory. */
    void force();
}
