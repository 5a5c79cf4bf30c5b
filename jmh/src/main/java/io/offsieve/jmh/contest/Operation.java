package io.offsieve.jmh.contest;

import java.util.List;
import java.util.Locale;

/** What is timed, in the order of a round. */
public enum Operation {
    /** Fills an empty filter to its capacity; for a static kind, builds it. */
    BATCH_ADD,
    ADD,
    /** Half of the keys are members, in an order that cannot be learnt. */
    QUERY,
    QUERY_HIT,
    QUERY_MISS,
    BATCH_QUERY,
    REMOVE;

    /** All but the hits and misses apart. */
    public static final List<Operation> MAIN = List.of(ADD, BATCH_ADD, QUERY, BATCH_QUERY, REMOVE);

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
