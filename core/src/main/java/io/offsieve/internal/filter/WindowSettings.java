package io.offsieve.internal.filter;

import java.util.List;

/** The names under which the spec of a deduplicator or a cap stores its settings, and their ranges. */
public final class WindowSettings {
    /** The first window, if it follows a calendar. */
    public static final String CALENDAR = "calendar";

    /** A cap's further limits, separated by commas. Each is its grants, a slash, and milliseconds or a calendar window. */
    public static final String LIMITS = "limits";

    /** Milliseconds by which a sliding window may overrun. */
    public static final String SLACK = "slack";

    /** Has the value {@link #EVENT} if the filter runs on the application's own time. */
    public static final String CLOCK = "clock";

    public static final String EVENT = "event";

    /** The grants that a cap is sized for. */
    public static final String GRANTS = "grants";

    /** The capacity up to which the filter grows by itself. */
    public static final String GROWTH_LIMIT = "growthLimit";

    public static final List<String> ALL = List.of(CALENDAR, LIMITS, SLACK, CLOCK, GRANTS, GROWTH_LIMIT);

    /** The longest window, 100 years. */
    public static final long MAX_MILLIS = 36_525L * 24 * 3600 * 1000;

    private WindowSettings() {}
}
