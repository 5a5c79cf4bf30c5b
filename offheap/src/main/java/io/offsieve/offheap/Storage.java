package io.offsieve.offheap;

/**
 * A place for one filter, from {@link OffHeap}. A storage holds no resource itself; the filter that is opened in it
 * does. Storages are immutable and thread-safe, and only the library implements this interface.
 */
public interface Storage {
    /**
     * {@return this storage, willing to open a filter that may have lost keys} That is a file whose machine went down
     * while it was open for writing, or a copy that was made of a file while it was. Keys that were added before then
     * may be missing, so add them again. Once the file has been opened for writing, it opens normally again.
     */
    default Storage acceptingLostKeys() {
        return this;
    }
}
