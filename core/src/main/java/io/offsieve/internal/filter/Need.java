package io.offsieve.internal.filter;

/** What a user can tell the planner that a filter must do. */
public enum Need {
    REMOVABLE,
    GROWING,
    STATIC,
    ONE_WINNER,
    /** A limit on the grants per key. It comes with {@link #ONE_WINNER}. */
    LIMIT
}
