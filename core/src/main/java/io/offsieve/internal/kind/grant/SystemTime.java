package io.offsieve.internal.kind.grant;

import io.offsieve.Keys;
import io.offsieve.internal.memory.Words;
import io.offsieve.internal.platform.HostClocks;
import java.util.function.LongSupplier;

/**
 * The machine's time, with the steps of its clock left out, so that a window measures the time that really passed.
 *
 * <p>A reading comes from the monotonic clock. Once a millisecond it is compared with the time of day. If the two have
 * moved apart, the clock was stepped or the machine slept, and the uptime says how much time really went by. The filter
 * stores how its time relates to both, so that a process that opens it later agrees with those that saw the step.
 *
 * <p>A calendar must follow the time of day in the end. For it, a step is left out only until it has lasted a minute.
 */
final class SystemTime implements LongSupplier {
    /** The filter's time less the time of day. */
    private static final long SKEW = Timeline.SYSTEM_TIME;

    /** A calendar keeps no lasting skew. Its word holds the uptime at which a step was first noticed, or 0. */
    private static final long STEP_NOTICED = SKEW;

    /** The filter's time less the uptime, and the digest of the boot for which that holds. */
    private static final long FROM_UPTIME = SKEW + 8;

    private static final long BOOT = SKEW + 16;

    /** The clocks may differ by this much without a step; the uptime is not exact. */
    private static final long TOLERANCE_MILLIS = 100;

    private static final long CALENDAR_GRACE_MILLIS = 60_000;

    private final HostClocks host;
    private final Words words;
    private final boolean followsCalendar;
    private final long boot;

    // These change under the lock, apart from the last, for which a race costs one more comparison.
    private volatile long fromMonotonic;
    private volatile long wallFromMonotonic;
    private volatile long graceEnds = Long.MAX_VALUE;
    private long skew;
    private long fromUptime;
    private volatile long comparedAt;

    SystemTime(HostClocks host, Words words, boolean followsCalendar) {
        this.host = host;
        this.words = words;
        this.followsCalendar = followsCalendar;
        this.boot = Keys.utf8(host.bootName());
        boolean sameBoot = words.getAcquire(BOOT) == boot;
        // After a restart the time of day is all there is, and it may be behind.
        long behind = Timeline.latestTime(words) - host.wallMillis();
        this.skew = followsCalendar ? 0 : sameBoot ? words.get(SKEW) : Math.max(words.get(SKEW), behind);
        this.fromUptime = sameBoot ? words.get(FROM_UPTIME) : skew - host.uptimeMillis() + host.wallMillis();
        if (!sameBoot && !words.isReadOnly()) {
            words.set(SKEW, skew);
            words.set(FROM_UPTIME, fromUptime);
            words.setOrdered(BOOT, boot);
        }
        realign();
        comparedAt = host.monotonicMillis() - 1;
    }

    /** Turns a time of the filter into a time of day. */
    synchronized long toWall(long time) {
        return time - skew;
    }

    @Override
    public long getAsLong() {
        long monotonic = host.monotonicMillis();
        if (monotonic != comparedAt) {
            compare(monotonic);
        }
        return monotonic + fromMonotonic;
    }

    private void compare(long monotonic) {
        if (Math.abs(host.wallMillis() - monotonic - wallFromMonotonic) > TOLERANCE_MILLIS || monotonic >= graceEnds) {
            realign();
        }
        comparedAt = monotonic;
    }

    private synchronized void realign() {
        long started;
        long uptime;
        long monotonic;
        long wall;
        // A pause between the readings would pass for a step.
        do {
            started = host.monotonicMillis();
            uptime = host.uptimeMillis();
            monotonic = host.monotonicMillis();
            wall = host.wallMillis();
        } while (host.monotonicMillis() != monotonic || monotonic - started > TOLERANCE_MILLIS / 4);
        if (followsCalendar) {
            followStepAfterGrace(uptime, monotonic, wall);
        }
        long trueSkew = uptime + fromUptime - wall;
        skew = isNoStep(trueSkew) ? 0 : isNoStep(trueSkew - skew) ? skew : trueSkew;
        if (!followsCalendar && !words.isReadOnly()) {
            words.set(SKEW, skew);
        }
        wallFromMonotonic = wall - monotonic;
        fromMonotonic = wall - monotonic + skew;
    }

    private static boolean isNoStep(long millis) {
        return Math.abs(millis) <= TOLERANCE_MILLIS / 2;
    }

    /** The grace is counted in the filter, so that processes which start during it neither cut it short nor renew it. */
    private void followStepAfterGrace(long uptime, long monotonic, long wall) {
        boolean shared = words.getAcquire(BOOT) == boot;
        long noticed = graceEnds == Long.MAX_VALUE ? uptime : uptime + graceEnds - monotonic - CALENDAR_GRACE_MILLIS;
        if (shared) {
            long noticedByOthers = words.get(STEP_NOTICED);
            noticed = noticedByOthers == 0 ? noticed : Math.min(noticed, noticedByOthers);
        }
        boolean followed = shared && isNoStep(uptime + words.get(FROM_UPTIME) - wall);
        boolean waits = !followed && !isNoStep(uptime + fromUptime - wall) && uptime - noticed < CALENDAR_GRACE_MILLIS;
        graceEnds = waits ? monotonic + noticed + CALENDAR_GRACE_MILLIS - uptime : Long.MAX_VALUE;
        fromUptime = waits ? fromUptime : wall - uptime;
        if (shared && !words.isReadOnly()) {
            words.set(FROM_UPTIME, fromUptime);
            words.set(STEP_NOTICED, waits ? noticed : 0);
        }
    }
}
