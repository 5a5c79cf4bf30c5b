package io.offsieve;

/**
 * What a {@link Deduplicator} and a {@link FrequencyCap} share: both record grants, which a window can make them forget.
 * Any thread may call any method, unless the filter was opened for a single thread.
 */
public interface WindowedFilter extends WritableFilter {
    /**
     * Forgets every grant, for all threads and processes, in a time that does not depend on the size. A grant that
     * overlaps the call may be kept or forgotten, and is never given twice on one side of it. Afterwards, event time or a
     * calendar may start again from an earlier point.
     *
     * @throws IllegalStateException if the filter is closed or read-only
     */
    @Override
    void clear();

    /**
     * Raises the capacity in place, while other threads and processes go on. Every grant still counts, and the spec that
     * made the filter still opens it. The storage gains a table of the new capacity. Calls read the old table too until
     * its grants are forgotten, and a copy made after that leaves it out.
     *
     * @param keys the new capacity; nothing is done if the filter has that much already
     * @throws IllegalArgumentException if the filter could not keep its rate, or would pass a limit on its size
     * @throws FilterFullException if the filter is in a buffer that has no room for the new table
     * @throws FilterFileException if the disk is full, or the file is of format 1
     */
    void growTo(long keys);

    /** {@return whose time the filter runs on, and the latest time that it knows of} */
    FilterClock clock();
}
