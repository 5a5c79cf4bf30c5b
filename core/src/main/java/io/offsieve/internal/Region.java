package io.offsieve.internal;

import java.lang.foreign.MemorySegment;

/** The bytes of one open filter. Nothing here is on a hot path. */
public interface Region extends AutoCloseable {
    /** Names the source in messages. */
    String name();

    long size();

    /** Returns a range that lies within {@link #size()}; it stays valid until the region closes. */
    MemorySegment slice(long offset, long length);

    /** Grows to at least this size with zeroed, really allocated bytes. Safe beside other growers and writers. */
    void reserve(long size);

    /** Called once the header is known to be valid and unsealed: checks that the bytes can be trusted and written. */
    default void admit() {}

    /** Whether the caller chose to open these bytes even if they may have lost keys. */
    default boolean acceptsLostKeys() {
        return false;
    }

    /** A non-zero number that stands for this handle among the writers. */
    default long writerId() {
        return 1;
    }

    /** Returns false only if the writer will certainly never write again. */
    default boolean isAlive(long writerId) {
        return writerId != Control.ABANDONED;
    }

    default void force() {}

    @Override
    void close();
}
