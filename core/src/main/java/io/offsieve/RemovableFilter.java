package io.offsieve;

/**
 * A filter that keeps a multiset: a key stays present until it has been removed as often as it was added.
 *
 * <p>Remove only keys that were added. No filter can tell a false positive from a member, so removing one takes
 * another key's entry.
 */
public interface RemovableFilter extends MutableFilter {
    /** Takes back one add. Returns false, and changes nothing, if the key reads as absent. */
    boolean remove(long key);

    /** Takes back one add of text, prepared by the filter's {@link KeyRecipe}. */
    boolean remove(String text);

    /** Removes {@code count} keys from {@code offset} on, and returns how many read as present. */
    int removeAll(long[] keys, int offset, int count);
}
