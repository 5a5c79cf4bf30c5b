package io.offsieve.internal.kind.quotient;

/** How the counter slots that follow an entry record its repeats. The two file formats differ in this. */
interface RepeatCounters {
    /** Returns the entry's adds less its removes, or {@link Long#MAX_VALUE} if that is no longer known. */
    long count(long entry);

    /** Returns false if there is no room; a count above 1 may then be added in part. */
    boolean add(JournalledWriter writer, long quotient, long entry, long repeats);

    /** Takes back one repeat of an entry that has a counter. */
    void remove(JournalledWriter writer, long quotient, long entry);

    static RepeatCounters of(Slots slots, QuotientLayout layout) {
        return layout.formatVersion() == 1 ? new SummedCounters(slots) : new DigitCounters(slots);
    }
}
