package io.offsieve;

/**
 * Limits the grants per key, among all threads and processes. Every operation is lock-free.
 *
 * <p>The window slides: no span of its length holds more grants of a key than the limit. A grant stops counting
 * within an eighth of the window (and 2 ms) after the window has passed. Time is the latest that any writer's clock
 * has shown.
 */
public interface FrequencyCap extends MembershipFilter {
    /**
     * Records a grant and returns true, unless {@code limit} grants of this key count already. It refuses sooner
     * only at the false-positive rate.
     *
     * @param key the key
     * @param limit from 0 to the spec's highest limit
     * @return whether the caller got the key
     * @throws FilterFullException if there is no room to record the grant, which is then not given
     */
    boolean tryIncrement(long key, int limit);

    /**
     * Asks for text, prepared by the filter's {@link KeyRecipe}; see {@link #tryIncrement(long, int)}.
     *
     * @param text the key as text
     * @param limit from 0 to the highest limit
     * @return whether the caller got the key
     */
    boolean tryIncrement(String text, int limit);

    /** {@return the highest limit that this cap was made for} */
    int maxLimit();

    /**
     * {@return the grants that count now, never too few}
     *
     * @param key the key
     */
    int count(long key);

    /** Blocks until all that was written so far is on the disk. Does nothing for a filter in memory. */
    void force();
}
