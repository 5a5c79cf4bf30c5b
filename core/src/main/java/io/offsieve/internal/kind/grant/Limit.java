package io.offsieve.internal.kind.grant;

import io.offsieve.CalendarWindow;
import io.offsieve.FilterKind;
import io.offsieve.internal.filter.WindowSettings;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.memory.Limits;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The most grants that a key may have within one window. A deduplicator has a single limit, of 1. */
final class Limit {
    static final int MAX_COUNT = 4;
    static final int MAX_GRANTS = 1_000_000;

    /** A period of a calendar window, and the start of the one before it. Its final fields make a racy read safe. */
    private record Period(long previousStart, long start, long end) {}

    final int grants;

    /** The window's length, the usual one for a calendar, or 0 if there is no window. */
    final long millis;

    private final @Nullable CalendarWindow calendar;

    // Working out a period allocates, so it is done once for each.
    private Period period = new Period(0, 0, 0);

    private Limit(long grants, long millis, @Nullable CalendarWindow calendar) {
        this.grants = (int) Limits.require("highest limit", grants, 1, MAX_GRANTS);
        this.millis = Limits.require("window", millis, 0, WindowSettings.MAX_MILLIS);
        this.calendar = calendar;
    }

    /** Returns a request's limits, the first one first. */
    static List<Limit> of(Request request) {
        String calendar = request.settings().get(WindowSettings.CALENDAR);
        String further = request.settings().get(WindowSettings.LIMITS);
        long grants = request.kind() == FilterKind.CAP ? request.kindLimit() : 1;
        List<Limit> limits = new ArrayList<>(
                List.of(calendar == null ? new Limit(grants, request.windowMillis(), null) : parse(grants, calendar)));
        for (String limit : further == null ? new String[0] : further.split(",", -1)) {
            String[] parts = limit.split("/", 2);
            limits.add(parse(Long.parseLong(parts[0]), parts[parts.length - 1]));
        }
        if (limits.size() > 1 && limits.stream().anyMatch(limit -> limit.millis == 0)) {
            throw new IllegalArgumentException(
                    "each of several limits needs a window; call withWindow before andLimit");
        }
        Limits.require("the number of limits", limits.size(), 1, MAX_COUNT);
        return List.copyOf(limits);
    }

    private static Limit parse(long grants, String window) {
        String[] words = window.split(" ", -1);
        if (words.length < 3) {
            return new Limit(grants, Long.parseLong(window), null);
        }
        try {
            CalendarWindow calendar = new CalendarWindow(
                    ChronoUnit.valueOf(words[0].toUpperCase(Locale.ROOT)),
                    ZoneId.of(words[words.length - 1]),
                    words.length > 3 ? DayOfWeek.valueOf(words[1].toUpperCase(Locale.ROOT)) : DayOfWeek.MONDAY,
                    LocalTime.parse(words[words.length - 2]));
            return new Limit(grants, calendar.usualLength().toMillis(), calendar);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "this JVM cannot follow the calendar window '" + window + "': " + e.getMessage(), e);
        }
    }

    boolean slides() {
        return calendar == null && millis > 0;
    }

    boolean followsCalendar() {
        return calendar != null;
    }

    /** The earliest time whose grants still count at a given time. */
    long earliestCounted(long time) {
        if (calendar == null) {
            return time - millis;
        }
        Period known = period;
        if (time < known.previousStart || time >= known.end) {
            Instant instant = Instant.ofEpochMilli(time);
            Instant start = calendar.startOf(instant);
            known = new Period(
                    calendar.startOf(start.minusMillis(1)).toEpochMilli(),
                    start.toEpochMilli(),
                    calendar.endOf(instant).toEpochMilli());
            period = known;
        }
        return time < known.start ? known.previousStart : known.start;
    }

    @Override
    public String toString() {
        String window = calendar != null
                ? calendar.toString()
                : Duration.ofMillis(millis).toString().substring("PT".length()).toLowerCase(Locale.ROOT);
        return grants + (millis == 0 ? " in all" : " per " + window);
    }
}
