package io.offsieve;

import java.time.Instant;

/**
 * Whose time a deduplicator or a cap runs on, and how far its writers have brought that time.
 *
 * @param source whose time it is
 * @param latest the time of the latest write, or the epoch if there has been none or the filter has no window
 */
public record FilterClock(Source source, Instant latest) {
    /** Where a filter's time comes from. */
    public enum Source {
        /** The filter has no window, and so needs no time. */
        NONE,
        /** The machine's clock, for every handle. */
        SYSTEM,
        /** The application's own clock. A handle that was opened without it keeps to the latest writer's time. */
        EVENT,
        /** The file is of format 1, which does not say. Each handle uses its spec's clock, or else the machine's. */
        UNRECORDED
    }
}
