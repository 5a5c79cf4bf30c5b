package io.offsieve.internal.memory;

/** Who may write through a handle. */
public enum Access {
    /** The filter is immutable, so nobody writes. */
    SEALED,
    /** This handle does not write, but others may. */
    READ_ONLY,
    /** Any thread of any process writes, with atomic operations. */
    SHARED,
    /** One thread of one process writes, with plain stores. */
    SINGLE_THREAD
}
