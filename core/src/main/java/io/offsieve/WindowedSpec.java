package io.offsieve;

import io.offsieve.internal.filter.WindowSettings;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.memory.Limits;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A spec whose filter can forget keys after a while, and can grow. Specs are immutable and thread-safe.
 *
 * @param <S> the spec's own type
 * @param <F> the filter it describes
 */
public abstract class WindowedSpec<S extends WindowedSpec<S, F>, F extends MembershipFilter> extends SizedSpec<S, F> {
    private final InstantSource clock;

    WindowedSpec(Request request, Class<F> type, InstantSource clock) {
        super(
                request.withSetting(WindowSettings.CLOCK, isEventTime(request, clock) ? WindowSettings.EVENT : null),
                type);
        this.clock = clock;
    }

    private static boolean isEventTime(Request request, InstantSource clock) {
        return request.windowMillis() != 0 && !clock.equals(InstantSource.system());
    }

    abstract S with(Request changed, InstantSource changedClock);

    @Override
    final S with(Request changed) {
        return with(changed, clock);
    }

    @Override
    final List<Map.Entry<String, Object>> otherSettings() {
        return clock.equals(InstantSource.system()) ? List.of() : List.of(Map.entry("clockSource", clock));
    }

    static long millis(String name, Duration length) {
        if (length.compareTo(Duration.ofMillis(1)) < 0
                || length.compareTo(Duration.ofMillis(WindowSettings.MAX_MILLIS)) > 0) {
            throw new IllegalArgumentException(name + " must be from 1 ms to 100 years, but is " + length);
        }
        return length.plusNanos(999_999).toMillis();
    }

    /**
     * {@return this spec with a sliding window} Its capacity is then the most keys in any span of that length, however
     * they arrive.
     *
     * @param window from 1 ms to 100 years
     * @throws IllegalArgumentException if the window is outside that range
     */
    public final S withWindow(Duration window) {
        return with(request().withWindow(millis("window", window)).withSetting(WindowSettings.CALENDAR, null));
    }

    /**
     * {@return this spec with a calendar window} Its capacity is then the most keys in one period.
     *
     * @param window the periods
     */
    public final S withWindow(CalendarWindow window) {
        return with(request().withWindow(window.usualLength().toMillis()).withSetting(WindowSettings.CALENDAR, window));
    }

    /**
     * {@return this spec with another slack} That is how long after a sliding window a grant may still count, plus 2 ms.
     * The default is a sixteenth of a deduplicator's window, and an eighth of a cap's shortest. A finer slack costs a
     * cap memory if its limits are above 17, since each key may then take a slot per half slack.
     *
     * @param slack from a 16,000th of the longest sliding window up. Set it after the first window, and before any further limit
     * @throws IllegalArgumentException if it is less than that, or the spec has no sliding window
     */
    public final S withSlack(Duration slack) {
        return with(request().withSetting(WindowSettings.SLACK, millis("slack", slack)));
    }

    /**
     * {@return this spec for a filter that doubles by itself when it is nearly full} The call that finds it so does what
     * {@link WindowedFilter#growTo} does, and takes as long.
     *
     * @param keys the capacity at which it stops growing by itself
     * @throws IllegalArgumentException if that is below the spec's capacity or above 1e12
     */
    public final S withGrowthLimit(long keys) {
        return with(request()
                .withSetting(
                        WindowSettings.GROWTH_LIMIT,
                        Limits.require("growth limit", keys, request().keys(), Request.MAX_KEYS)));
    }

    /** {@return the capacity up to which the filter grows by itself, which is its first capacity if it does not} */
    public final long growthLimit() {
        return Math.max(request().keys(), request().settings().number(WindowSettings.GROWTH_LIMIT));
    }

    /**
     * {@return this spec on another clock, such as event time} The filter records that its time is the application's. It
     * then opens for writing with a spec only if that has a clock too. A handle that is opened with no spec keeps to the
     * time of the latest writer.
     *
     * @param changed the clock, of which only {@code millis()} is called. Its readings must be before the year 2248
     */
    public final S withClock(InstantSource changed) {
        boolean isSystem = Objects.requireNonNull(changed, "clock") instanceof Clock zoned
                && zoned.equals(Clock.system(zoned.getZone()));
        return with(request(), isSystem ? InstantSource.system() : changed);
    }

    @Override
    public final InstantSource clock() {
        return clock;
    }
}
