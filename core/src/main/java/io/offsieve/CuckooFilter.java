package io.offsieve;

/**
 * A cuckoo filter. No operation takes a lock, and a refused add harms nothing.
 *
 * <p>Repeats are counted exactly, one slot each, up to four copies of a key and while there is room. Beyond that
 * they take no room: the key is pinned, with the few others in its bucket, and pinned keys stay present for good.
 * For exact counts of many repeats, use a {@link QuotientFilter}.
 */
public interface CuckooFilter extends RemovableFilter {
    /** Adds a key, or returns false if it does not fit. */
    boolean tryAdd(long key);
}
