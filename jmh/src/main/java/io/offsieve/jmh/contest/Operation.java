package io.offsieve.jmh.contest;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    /** All but the hits and misses apart, in the order of a table's columns. */
    public static final List<Operation> MAIN = List.of(ADD, QUERY, BATCH_ADD, BATCH_QUERY, REMOVE);

    /** Takes a list such as {@code add,batch_query}. */
    public static List<Operation> parse(String names) {
        return Stream.of(names.toUpperCase(Locale.ROOT).split(",", -1))
                .map(Operation::valueOf)
                .toList();
    }

    public static String encode(List<Operation> operations) {
        return operations.stream().map(Operation::name).collect(Collectors.joining(","));
    }

    public boolean fills() {
        return this == ADD || this == BATCH_ADD;
    }

    public boolean writes() {
        return fills() || this == REMOVE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
