package io.offsieve.cli.option;

import io.offsieve.CalendarWindow;
import io.offsieve.CapSpec;
import io.offsieve.WindowedSpec;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a new deduplicator or cap that say when it forgets, and whether it grows. */
public final class WindowOptions {
    @Option(
            names = "--window",
            paramLabel = "TIME",
            description =
                    "Forget keys after this long, such as 30s or 5m, or at the end of each day, week or month; --keys is then per window.")
    @Nullable
    String window;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The time zone of a day, week or month, such as America/New_York or UTC.")
    @Nullable
    ZoneId zone;

    @Option(
            names = "--starts",
            paramLabel = "HH:MM",
            description = "The local time at which it starts. The default is midnight; a week starts on Monday.")
    @Nullable
    LocalTime starts;

    @Option(
            names = "--slack",
            paramLabel = "TIME",
            converter = Amounts.Window.class,
            description = "How long after a sliding window a key may still count.")
    @Nullable
    Duration slack;

    @Option(
            names = "--grow-to",
            paramLabel = "N",
            converter = Amounts.Count.class,
            description = "Double when nearly full, up to this many keys.")
    @Nullable
    Long growthLimit;

    private boolean usedCalendar;

    public boolean anyGiven() {
        return window != null || zone != null || starts != null || slack != null || growthLimit != null;
    }

    public boolean hasWindow() {
        return window != null;
    }

    public <S extends WindowedSpec<S, ?>> S applyTo(S spec) {
        S changed = withFirstWindow(spec);
        requireCalendarForItsOptions();
        return changed;
    }

    /** Each further limit is its grants, a slash and a window, such as {@code 10/1d}. */
    public CapSpec applyTo(CapSpec spec, List<String> furtherLimits) {
        CapSpec changed = withFirstWindow(spec);
        for (String limit : furtherLimits) {
            String[] parts = limit.split("/", 2);
            if (parts.length < 2 || !parts[0].matches("\\d{1,9}") || window == null) {
                throw new IllegalArgumentException(
                        window == null
                                ? "--and-limit needs --window for the first limit"
                                : "--and-limit takes grants and a window, such as 10/1d or 10/day, but is '" + limit
                                        + "'");
            }
            CalendarWindow calendar = calendar(parts[1]);
            int grants = Integer.parseInt(parts[0]);
            changed =
                    calendar == null ? changed.andLimit(grants, length(parts[1])) : changed.andLimit(grants, calendar);
        }
        requireCalendarForItsOptions();
        return changed;
    }

    private <S extends WindowedSpec<S, ?>> S withFirstWindow(S spec) {
        S changed = spec;
        if (window != null) {
            CalendarWindow calendar = calendar(window);
            changed = calendar == null ? changed.withWindow(length(window)) : changed.withWindow(calendar);
        }
        changed = slack == null ? changed : changed.withSlack(slack);
        return growthLimit == null ? changed : changed.withGrowthLimit(growthLimit);
    }

    private static Duration length(String text) {
        return new Amounts.Window().convert(text);
    }

    private @Nullable CalendarWindow calendar(String text) {
        String unit = text.strip().toLowerCase(Locale.ROOT);
        if (!List.of("day", "week", "month").contains(unit)) {
            return null;
        }
        if (zone == null) {
            throw new IllegalArgumentException(
                    "a calendar " + unit + " needs --zone, such as --zone UTC; a window that slides is written as 1d");
        }
        usedCalendar = true;
        CalendarWindow calendar = switch (unit) {
            case "day" -> CalendarWindow.days(zone);
            case "week" -> CalendarWindow.weeks(zone, DayOfWeek.MONDAY);
            default -> CalendarWindow.months(zone);
        };
        return starts == null ? calendar : calendar.startingAt(starts);
    }

    private void requireCalendarForItsOptions() {
        if (!usedCalendar && (zone != null || starts != null)) {
            throw new IllegalArgumentException("--zone and --starts go with a window of day, week or month");
        }
    }
}
