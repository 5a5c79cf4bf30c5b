package io.offsieve;

/**
 * A cuckoo filter. No operation takes a lock, and a refused add harms nothing.
 *
 * <p>Its capacity is a number of adds that have not been removed, so a repeat counts as one more. Repeats are counted
 * exactly and without limit, and those of one key share its bucket. Once all is removed, the filter is as new.
 */
public interface CuckooFilter extends RemovableFilter {
    /** Adds a key, or returns false if it does not fit. */
    boolean tryAdd(long key);
}
