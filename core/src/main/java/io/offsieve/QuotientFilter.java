package io.offsieve;

/**
 * A counting quotient filter. Look-ups are exact beside any writer, and wait for none. Writers take turns, so one that is paused holds up the others,
 * which throw after 10 seconds; the work of one that dies is finished by the next. A union adds the counts, and
 * throws {@link FilterFullException}, with part of the keys added, if they do not fit.
 */
public interface QuotientFilter extends RemovableFilter, MergeableFilter {
    /** Adds a key, or returns false if it does not fit. */
    boolean tryAdd(long key);

    /**
     * Returns the key's adds less its removes; it is too high only at the false-positive rate. A key's repeats take a
     * further slot for each digit of their number. Only a file of format 1 can lose a count, which then reads as
     * {@link Long#MAX_VALUE}.
     */
    long count(long key);
}
