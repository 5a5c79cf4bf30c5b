package io.offsieve.internal.kind.grant;

import io.offsieve.FilterClock;
import io.offsieve.internal.filter.AbstractFilter;
import io.offsieve.internal.memory.Words;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A table of grants by hash, in either file format. A <i>moment</i> is the table's own reading of the time, which a caller
 * takes once for a call or for a chunk of a batch.
 */
interface Grants {
    int REFUSED = 0;
    int GRANTED = 1;
    int NO_ROOM = -1;

    /**
     * What a scan found.
     *
     * @param fill the share of the slots that new grants cannot take
     * @param utilisation the live slots over those that the table is meant to fill
     */
    record Usage(double fill, double utilisation, long keys, double rate) {}

    /** Brings the table's time up to a writer's clock, and returns the moment. */
    long tick();

    /** Returns a reader's moment. */
    long peek();

    /** Loads the lines that a key needs first, and returns a value that depends on them. */
    long touch(long hash);

    /** Returns {@link #GRANTED}, {@link #REFUSED} or {@link #NO_ROOM}. */
    int tryGrant(long hash, int firstLimit, long moment);

    /** Takes back the key's latest grant, and returns false if none counts. */
    boolean takeBack(long hash, long moment);

    /** The grants that count towards the first limit. */
    int count(long hash, long moment);

    /** Whether any grant counts towards any limit. */
    boolean holds(long hash, long moment);

    /** The same, for the present moment. */
    default boolean holds(long hash) {
        return holds(hash, peek());
    }

    boolean isUnderLimits(long hash, int firstLimit, long moment);

    void clear();

    void growTo(long keys);

    /** The present capacity in keys. */
    long capacity();

    FilterClock clock();

    /** How far the table's time is ahead of this handle's clock, or 0 if it is within a step or cannot tell. */
    default long millisAheadOfClock() {
        return 0;
    }

    Usage usage();

    long bodyBytes();

    /** The body, piece by piece; see {@link AbstractFilter}. */
    List<MemorySegment> snapshot(Arena scratch);

    /** The parts of the body that calls may touch. */
    List<Words> parts();
}
