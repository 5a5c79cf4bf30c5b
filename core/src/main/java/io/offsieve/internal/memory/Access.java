package io.offsieve.internal.memory;

/** Who may write through a handle. */
public enum Access {
    /** Nobody, and nobody else either. */
    SEALED,
    /** Nobody, though others may. */
    READ_ONLY,
    /** Any thread of any process, with atomic operations. */
    SHARED,
    /** One thread of one process, with plain stores. */
    SINGLE_THREAD
}
