package io.offsieve.stress;

import io.offsieve.RemovableFilter;

/** Tells exactly how often a filter holds a key. */
public final class Removals {
    private static final int MOST = 100;

    private Removals() {}

    /** Removes the key until it is gone, and returns how many removes that took. */
    public static int of(RemovableFilter filter, long key) {
        int removals = 0;
        while (removals < MOST && filter.remove(key)) {
            removals++;
        }
        return removals;
    }
}
