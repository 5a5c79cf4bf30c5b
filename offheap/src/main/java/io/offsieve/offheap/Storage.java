package io.offsieve.offheap;

/** A place for one filter, from {@link OffHeap}. It holds no resource itself; the filter opened in it does. Only the library implements it. */
public interface Storage {
    /**
     * Returns this storage, willing to open a file whose machine went down while it was open for writing, or a copy
     * made of one while it was. Keys acknowledged before then may be missing, so add them again. Opening it for
     * writing clears the suspicion.
     */
    default Storage acceptingLostKeys() {
        return this;
    }
}
