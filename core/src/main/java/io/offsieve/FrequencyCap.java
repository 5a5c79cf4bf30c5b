package io.offsieve;

/**
 * Limits the grants per key, among all threads and processes. Every operation is lock-free.
 *
 * {@snippet :
 * CapSpec spec = CapSpec.of(100_000, 1e-6, 3).withWindow(Duration.ofHours(1)).andLimit(10, Duration.ofDays(1));
 * try (FrequencyCap caps = Filters.create(spec, OffHeap.memory())) {
 *     long userAndCampaign = Keys.of(42, 7);
 *     if (caps.tryIncrement(userAndCampaign)) {
 *         caps.refund(userAndCampaign); // the auction was lost
 *     }
 * }
 * }
 *
 * <p>No span of a sliding window's length, and no period of a calendar window, holds more grants of a key than its limit.
 * A grant stops counting within the spec's slack after a sliding window has passed. With several limits, a grant counts
 * towards all of them, and a refusal towards none.
 */
public interface FrequencyCap extends WindowedFilter {
    /**
     * Records a grant, unless the key has reached one of the spec's limits. It refuses sooner only at the false-positive
     * rate.
     *
     * @param key the key
     * @return whether the grant was given
     * @throws FilterFullException if a load past the capacity has left no room for the grant, which is then not given
     */
    boolean tryIncrement(long key);

    /**
     * Asks for text as {@link #tryIncrement(long)} asks for a key.
     *
     * @param text the key, which the filter's {@link KeyRecipe} prepares
     * @return whether the grant was given
     */
    boolean tryIncrement(String text);

    /**
     * Asks as {@link #tryIncrement(long)} does, with a lower first limit. Any further limits hold as they are.
     *
     * @param key the key
     * @param limit from 0 to {@link #maxLimit()}
     * @return whether the grant was given
     * @throws IllegalArgumentException if the limit is out of that range
     */
    boolean tryIncrement(long key, int limit);

    /**
     * Asks for text as {@link #tryIncrement(long, int)} asks for a key.
     *
     * @param text the key, which the filter's {@link KeyRecipe} prepares
     * @param limit from 0 to {@link #maxLimit()}
     * @return whether the grant was given
     */
    boolean tryIncrement(String text, int limit);

    /**
     * Asks for a grant for each key in order, overlapping their cache misses.
     *
     * @param keys the keys
     * @param offset the index of the first
     * @param count how many to ask for
     * @param granted receives the indexes into {@code keys} of those that got one; it needs room for {@code count}
     * @return the number of grants
     * @throws FilterFullException which says how far the batch came, and how many grants were given by then
     */
    int tryIncrementAll(long[] keys, int offset, int count, int[] granted);

    /**
     * Asks for texts as {@link #tryIncrementAll(long[], int, int, int[])} asks for keys.
     *
     * @param texts the keys, which the filter's {@link KeyRecipe} prepares
     * @param offset the index of the first
     * @param count how many to ask for
     * @param granted receives the indexes of those that got a grant
     * @return the number of grants
     * @throws IllegalArgumentException if a text is not of the recipe's form; no grant is then given
     */
    int tryIncrementAll(String[] texts, int offset, int count, int[] granted);

    /**
     * Finds the keys that are still under all their limits, and spends nothing. Another caller may yet take a key's last
     * grant, so the one that is chosen must still pass {@link #tryIncrement(long)}.
     *
     * @param keys the candidates
     * @param offset the index of the first
     * @param count how many to look at
     * @param allowed receives the indexes into {@code keys} of those under their limits; it needs room for {@code count}
     * @return the number of those
     */
    int selectAllowed(long[] keys, int offset, int count, int[] allowed);

    /**
     * Looks at texts as {@link #selectAllowed(long[], int, int, int[])} looks at keys.
     *
     * @param texts the candidates, which the filter's {@link KeyRecipe} prepares
     * @param offset the index of the first
     * @param count how many to look at
     * @param allowed receives the indexes of those under their limits
     * @return the number of those
     */
    int selectAllowed(String[] texts, int offset, int count, int[] allowed);

    /**
     * Takes back the key's latest grant from all limits, as after a lost auction. Refund only a grant that you were given.
     *
     * @param key the key
     * @return false, with nothing changed, if no grant of the key counts
     */
    boolean refund(long key);

    /**
     * Refunds text as {@link #refund(long)} refunds a key.
     *
     * @param text the key, which the filter's {@link KeyRecipe} prepares
     * @return whether a grant was taken back
     */
    boolean refund(String text);

    /** {@return the first limit of the spec, which is the highest that a call may pass} */
    int maxLimit();

    /**
     * {@return the grants that count towards the first limit now, never too few}
     *
     * @param key the key
     */
    int count(long key);

    /**
     * {@return the grants of text, as {@link #count(long)} gives those of a key}
     *
     * @param text the key, which the filter's {@link KeyRecipe} prepares
     */
    int count(String text);
}
