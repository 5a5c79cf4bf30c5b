package io.offsieve;

/**
 * A filter whose content changes. Any thread may call these methods, unless the filter was opened in single-thread mode,
 * where only its one writer may clear it.
 */
public interface WritableFilter extends MembershipFilter {
    /**
     * Forgets every key, in all threads and processes, and gives their room back. Other callers may keep running.
     *
     * <ul>
     *   <li>A key whose add returned before this call began is forgotten.
     *   <li>A key whose add starts after this call has returned is never lost.
     *   <li>A key whose add overlaps this call may be kept or forgotten, and an overlapping look-up may see either state.
     * </ul>
     *
     * <p>If the process dies during this call, some of the old keys may remain. The filter is sound, and can be cleared
     * again. Call {@link #force()} afterwards if the clear must outlast a power failure.
     *
     * @throws IllegalStateException if the filter is closed, sealed or open read-only
     */
    void clear();

    /**
     * Blocks until all that was written so far is on the disk. Does nothing for a filter in memory.
     *
     * @throws FilterFileException if the file cannot be written, or has been deleted or replaced
     */
    void force();

    /**
     * {@return how many adds or grants this handle has refused for lack of room since it was opened} A refused batch
     * counts once. Other handles and processes keep their own counts.
     */
    long refusedAdds();
}
