package io.offsieve.offheap.internal.lock;

/** What a file is opened for. Each use includes those before it. */
public enum Use {
    /** Reading, and asking about locks. */
    READ,
    /** Writing in place, and taking locks. */
    WRITE,
    /** Appending. */
    GROW
}
