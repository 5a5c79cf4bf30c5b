package io.offsieve.agrona;

import io.offsieve.FilterStats;
import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.ReloadingFilter;
import java.time.Duration;
import java.util.List;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.EpochClock;
import org.agrona.concurrent.status.AtomicCounter;
import org.agrona.concurrent.status.CountersManager;

/** A filter's upkeep as a duty cycle. Each task blocks on I/O or scans, so keep it off a latency-critical runner. */
public final class FilterAgent implements Agent {
    private final String roleName;
    private final EpochClock clock;
    private final long intervalMillis;
    private final Runnable task;
    private final Runnable onClose;
    private long dueAt = Long.MIN_VALUE;

    private FilterAgent(String roleName, EpochClock clock, Duration interval, Runnable task, Runnable onClose) {
        if (interval.toMillis() < 1) {
            throw new IllegalArgumentException("interval must be at least 1 ms, but is " + interval);
        }
        this.roleName = roleName;
        this.clock = clock;
        this.intervalMillis = interval.toMillis();
        this.task = task;
        this.onClose = onClose;
    }

    /** Checks for a replacement of a filter from {@link ReloadingFilter#openUnwatched}. */
    public static FilterAgent reloading(ReloadingFilter filter, EpochClock clock, Duration interval) {
        return new FilterAgent("offsieve-reload", clock, interval, filter::reload, () -> {});
    }

    /** Forces a filter to disk; pass {@code filter::force}. */
    public static FilterAgent forcing(Runnable force, EpochClock clock, Duration interval) {
        return new FilterAgent("offsieve-force", clock, interval, force, () -> {});
    }

    /**
     * Keeps four counters up to date, and frees them on closing: {@code name} followed by "fill ppm", "estimated
     * keys", "false positives ppb" and "saturated".
     */
    public static FilterAgent counting(
            MembershipFilter filter, CountersManager counters, String name, EpochClock clock, Duration interval) {
        AtomicCounter fill = counters.newCounter(name + " fill ppm");
        AtomicCounter keys = counters.newCounter(name + " estimated keys");
        AtomicCounter rate = counters.newCounter(name + " false positives ppb");
        AtomicCounter saturated = counters.newCounter(name + " saturated");
        Runnable update = () -> {
            FilterStats stats = filter.computeStats();
            fill.setRelease(Math.round(stats.fill() * 1e6));
            keys.setRelease(stats.estimatedKeys());
            rate.setRelease(Math.round(stats.falsePositiveRate() * 1e9));
            saturated.setRelease(stats.saturated() ? 1 : 0);
        };
        return new FilterAgent(
                "offsieve-counters",
                clock,
                interval,
                update,
                () -> List.of(fill, keys, rate, saturated).forEach(AtomicCounter::close));
    }

    @Override
    public int doWork() {
        long now = clock.time();
        if (now < dueAt) {
            return 0;
        }
        dueAt = now + intervalMillis;
        task.run();
        return 1;
    }

    @Override
    public void onClose() {
        onClose.run();
    }

    @Override
    public String roleName() {
        return roleName;
    }
}
