package io.offsieve;

import io.offsieve.internal.format.Request;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A spec whose filter can forget keys after a while.
 *
 * @param <S> the spec's own type
 * @param <F> the filter it describes
 */
public abstract class WindowedSpec<S extends WindowedSpec<S, F>, F extends MembershipFilter> extends SizedSpec<S, F> {
    private final InstantSource clock;

    WindowedSpec(Request request, Class<F> type, InstantSource clock) {
        super(request, type);
        this.clock = Objects.requireNonNull(clock, "clock");
    }

    abstract S with(Request changed, InstantSource changedClock);

    @Override
    final S with(Request changed) {
        return with(changed, clock);
    }

    @Override
    final List<Map.Entry<String, Object>> otherSettings() {
        return clock.equals(InstantSource.system()) ? List.of() : List.of(Map.entry("clock", clock));
    }

    /**
     * {@return this spec with a window, from 1 ms to 100 years} Its capacity is then the keys per window.
     *
     * @param window how long a key is remembered
     */
    public final S withWindow(Duration window) {
        if (window.compareTo(Duration.ofMillis(1)) < 0 || window.toDays() > 36_525) {
            throw new IllegalArgumentException("window must be from 1 ms to 100 years, but is " + window);
        }
        return with(request().withWindow(window.plusNanos(999_999).toMillis()));
    }

    /**
     * {@return this spec on another clock, such as event time} Only {@code millis()} is called. It is not stored.
     *
     * @param changed the clock
     */
    public final S withClock(InstantSource changed) {
        return with(request(), changed);
    }

    @Override
    public final InstantSource clock() {
        return clock;
    }
}
