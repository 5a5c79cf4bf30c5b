package io.offsieve.internal.kind.grant;

import static io.offsieve.internal.kind.grant.Moment.AHEAD;
import static io.offsieve.internal.kind.grant.Moment.BACK;
import static io.offsieve.internal.kind.grant.Moment.TRUSTED;
import static io.offsieve.internal.kind.grant.Moment.epoch;
import static io.offsieve.internal.kind.grant.Moment.time;
import static io.offsieve.internal.kind.grant.Moment.trust;

import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.memory.Words;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns clock readings into epochs, and says which epochs still count. All writers share it, and move it on by
 * compare-and-set.
 *
 * <p><b>Epochs.</b> A grant records the epoch in which it was made. An epoch ends when the time enters another slice or
 * another period of a calendar, or when it has taken a sixteenth of the capacity. Its end is the time of its last call,
 * exactly, and it counts until a whole window after that. So however keys arrive, the grants that are kept beyond their
 * window are those of one epoch. Idle time makes no epochs.
 *
 * <p><b>Jumps.</b> A reading far ahead is a real pause or a wrong clock, and only later readings can tell. The caller is
 * answered by its own reading, but the jump stays in doubt, and no slot is reused on the strength of it until the room is
 * needed. If the next readings go on from there, the jump is trusted. If they return to the old time, so does the filter,
 * and every grant counts again. The epoch stays open meanwhile, since the reading that returned may be the wrong one: its
 * end is then taken from whichever time lasts. Readings that keep coming from ahead are a faster clock, and win. A reading
 * behind a trusted time changes nothing.
 *
 * <p><b>Disorder.</b> Events that arrive out of order look like small jumps that are taken back. So if the time goes back
 * by at most half of a window, no epoch may end before the time that it went back from, and no grant expires early.
 *
 * <p>The words that help to judge a jump are written before the compare-and-set on {@link #NOW}, by racers too. A stale
 * one can shorten or lengthen a doubt, and nothing else.
 */
final class Timeline {
    /** For each limit, the oldest epoch that counts at the latest trusted time. These only rise. */
    private static final long OLDEST = 0;

    /** The present {@link Moment}. It follows the words above, so that a snapshot never has them ahead of it. */
    private static final long NOW = OLDEST + Limit.MAX_COUNT * Long.BYTES;

    /** The time from which the latest jump started, and the reading that it went to. */
    private static final long JUMPED_FROM = Limits.LINE;

    private static final long JUMPED_TO = JUMPED_FROM + 8;

    /** The time from which the clock last returned to a jump, times 8, plus how often it did so in quick succession. */
    private static final long RETURNS = JUMPED_FROM + 16;

    /** The words of {@link SystemTime}. */
    static final long SYSTEM_TIME = JUMPED_FROM + 24;

    /** The time to which the latest jump was taken back. */
    private static final long WENT_BACK_TO = JUMPED_FROM + 48;

    /** The latest time that was taken back by only a little. It only rises, and no epoch ends before it. */
    private static final long EARLIEST_END = JUMPED_FROM + 56;

    /** The slots that the present epoch has taken, above that epoch's number. A sample of the grants keeps it. */
    private static final long TAKEN = 2L * Limits.LINE;

    /** The ends of the latest epochs, each as a {@link Moment}. */
    static final long RING = 3L * Limits.LINE;

    static final int MAX_RING_EPOCHS = 1 << 16;

    /** An epoch is crowded once it has taken the capacity divided by this. */
    static final int CROWDED_SHARE = 16;

    /** A step of more than this is a jump, unless a slice is shorter still. */
    private static final long MAX_STEP_MILLIS = 1000;

    /** More would carry the grants before the turn of a calendar into the next period. */
    private static final long CALENDAR_DISORDER_MILLIS = 300_000;

    private static final int RETURNS_TO_TRUST = 3;

    /** About 2 to this power grants are sampled before an epoch is crowded, which gives an error of 9%. */
    private static final int SAMPLES_LOG = 7;

    final Words words;
    private final Limit[] limits;
    private final @Nullable LongSupplier clock;
    private final IntConsumer onNewEpoch;
    private final long sliceMillis;
    private final long stepMillis;
    private final long longestMillis;
    private final long disorderMillis;
    private final int ringEpochs;

    // Both change when the filter grows. A stale value only ends an epoch sooner.
    private long crowdedSlots;
    private long sampling;

    /**
     * @param clock null for a handle that keeps to the time of the latest writer
     * @param onNewEpoch is told by the one writer that has begun an epoch
     */
    Timeline(Words words, GrantLayout layout, Limit[] limits, @Nullable LongSupplier clock, IntConsumer onNewEpoch) {
        this.words = words;
        this.limits = limits;
        this.clock = clock;
        this.onNewEpoch = onNewEpoch;
        this.sliceMillis = layout.sliceMillis();
        this.stepMillis = sliceMillis == 0 ? MAX_STEP_MILLIS : Math.min(sliceMillis, MAX_STEP_MILLIS);
        this.ringEpochs = layout.ringEpochs();
        long longest = 0;
        long disorder = Long.MAX_VALUE;
        for (Limit limit : limits) {
            longest = Math.max(longest, limit.millis);
            disorder = Math.min(disorder, limit.slides() ? limit.millis / 2 : CALENDAR_DISORDER_MILLIS);
        }
        this.longestMillis = longest;
        this.disorderMillis = disorder;
    }

    static long latestTime(Words words) {
        return time(words.getAcquire(NOW));
    }

    /** Says how many slots the newest stage is meant to fill. */
    void setCapacity(double slots) {
        crowdedSlots = Math.max(1, (long) (slots / CROWDED_SHARE));
        sampling = Math.max(1, Long.highestOneBit(crowdedSlots) >>> SAMPLES_LOG);
    }

    /** The epoch of all writers. The read is ordered after this thread's atomic writes. */
    int presentEpoch() {
        return epoch(words.getVolatile(NOW));
    }

    /** Moves the shared time on by a writer's reading, and returns the moment by which that writer judges. */
    long tick() {
        if (clock == null) {
            return words.getVolatile(NOW);
        }
        long reading = read(clock);
        long now = words.getVolatile(NOW);
        return reading == time(now) ? now : advance(clock, reading);
    }

    /** Returns the moment by which a reader judges: what its reading would make of the present. */
    long peek() {
        long reading = clock == null ? 0 : read(clock);
        long now = words.getAcquire(NOW);
        return clock == null || reading == time(now) ? now : next(now, checked(clock, now, reading));
    }

    long millisAheadOfClock() {
        long ahead = clock == null ? 0 : latestTime(words) - Math.max(0, clock.getAsLong());
        return ahead > MAX_STEP_MILLIS ? ahead : 0;
    }

    private static long read(LongSupplier clock) {
        long reading = clock.getAsLong();
        if (reading > Moment.MAX_TIME) {
            throw new IllegalStateException(
                    "the clock reads " + reading + ", which is too large to be milliseconds; nothing was changed");
        }
        return Math.max(0, reading);
    }

    /** Asks again about a reading that would start or end a jump, since it may be a lone glitch, or stale after a stall. */
    private long checked(LongSupplier clock, long now, long reading) {
        long distance = reading - time(now);
        if (distance <= stepMillis && (distance >= -stepMillis || trust(now) == TRUSTED)) {
            return reading;
        }
        long again = read(clock);
        return Math.abs(again - time(now)) < Math.abs(distance) ? again : reading;
    }

    private long advance(LongSupplier clock, long firstReading) {
        long reading = firstReading;
        while (true) {
            long now = words.getVolatile(NOW);
            reading = checked(clock, now, reading);
            long next = next(now, reading);
            if (next == now) {
                return now;
            }
            record(now, next);
            if (words.replace(NOW, now, next)) {
                expire(next);
                if (epoch(next) != epoch(now)) {
                    onNewEpoch.accept(epoch(next));
                }
                return next;
            }
        }
    }

    /** Returns the moment that a reading leads to. */
    private long next(long now, long reading) {
        long time = time(now);
        if (trust(now) != TRUSTED && reading < time - stepMillis) {
            return Moment.of(Math.clamp(words.get(JUMPED_FROM), reading, time), BACK, epoch(now));
        }
        if (reading <= time) {
            return now;
        }
        if (returnsToJump(now, reading)) {
            return Moment.of(reading, returns(time) >= RETURNS_TO_TRUST ? TRUSTED : AHEAD, epoch(now));
        }
        boolean mustEnd = startsPeriod(time, reading)
                || (sliceMillis > 0 && hasTaken(now, crowdedSlots) && hasRoomInRing(now, ringEpochs / 4));
        long doubtedSince = trust(now) == TRUSTED
                ? time
                : Math.min(time, words.get(trust(now) == AHEAD ? JUMPED_TO : WENT_BACK_TO));
        long doubtMillis =
                trust(now) == TRUSTED ? 0 : trust(now) == AHEAD ? stepMillis : Math.max(sliceMillis, stepMillis);
        if (!mustEnd && reading - doubtedSince <= doubtMillis) {
            return Moment.of(reading, trust(now), epoch(now));
        }
        boolean ends = mustEnd || (sliceMillis > 0 && reading / sliceMillis != doubtedSince / sliceMillis);
        return Moment.of(
                reading,
                reading - time > stepMillis ? AHEAD : TRUSTED,
                Epochs.plus(epoch(now), ends && hasRoomInRing(now, 2) ? 1 : 0));
    }

    /** A reading in a later window than the jump has nothing to do with it: the epoch has expired by either time. */
    private boolean returnsToJump(long now, long reading) {
        if (trust(now) != BACK || reading - time(now) <= stepMillis) {
            return false;
        }
        long jumpedTo = words.get(JUMPED_TO);
        return reading >= jumpedTo - stepMillis
                && reading <= jumpedTo + longestMillis
                && !startsPeriod(jumpedTo, reading);
    }

    /** How many returns in quick succession there have been, with one more from this time. */
    private long returns(long time) {
        long earlier = words.get(RETURNS);
        return Math.abs(time - (earlier >>> 3)) <= stepMillis ? Math.min(RETURNS_TO_TRUST, (earlier & 7) + 1) : 1;
    }

    private boolean startsPeriod(long time, long reading) {
        for (Limit limit : limits) {
            if (limit.followsCalendar() && limit.earliestCounted(reading) > time) {
                return true;
            }
        }
        return false;
    }

    /** An epoch that cannot end only keeps its grants for longer. */
    private boolean hasRoomInRing(long now, int spare) {
        return Epochs.since(epoch(now), oldestKept()) < ringEpochs - spare;
    }

    /** Writes what the next moment relies on, before it takes the place of the present one. */
    private void record(long now, long next) {
        if (epoch(next) != epoch(now)) {
            recordEnd(end(now));
        }
        if (time(next) < time(now)) {
            words.set(WENT_BACK_TO, time(next));
            raise(EARLIEST_END, time(now) - time(next) <= disorderMillis ? time(now) : 0);
        } else if (returnsToJump(now, time(next))) {
            words.set(RETURNS, time(now) << 3 | returns(time(now)));
            words.set(JUMPED_TO, time(next));
        } else if (trust(next) == AHEAD && time(next) - time(now) > stepMillis) {
            raise(JUMPED_FROM, time(now));
            words.set(JUMPED_TO, time(next));
        }
    }

    private void raise(long at, long time) {
        for (long known = words.getVolatile(at); known < time; known = words.getVolatile(at)) {
            words.replace(at, known, time);
        }
    }

    /** The moment at which the present epoch would end. */
    private long end(long now) {
        return Moment.of(Math.clamp(words.get(EARLIEST_END), time(now), Moment.MAX_TIME), trust(now), epoch(now));
    }

    /** An entry only moves to a later epoch or a later time, so a stalled writer cannot undo a newer one's. */
    private void recordEnd(long now) {
        long at = endAt(epoch(now));
        while (true) {
            long known = words.getVolatile(at);
            int newer = Epochs.since(epoch(known), epoch(now));
            if ((known != 0 && (newer > 0 || (newer == 0 && time(known) >= time(now))))
                    || words.replace(at, known, now)) {
                return;
            }
        }
    }

    private long endAt(int epoch) {
        return RING + (long) (epoch & (ringEpochs - 1)) * Long.BYTES;
    }

    /** Gives up, for good, the epochs that have expired by the latest trusted time. */
    private void expire(long now) {
        long trusted = trust(now) == TRUSTED ? time(now) : Math.min(time(now), words.get(JUMPED_FROM));
        for (int limit = 0; limit < limits.length; limit++) {
            raiseOldest(limit, oldestCounted(limit, epoch(now), trusted));
        }
    }

    private void raiseOldest(int limit, int epoch) {
        long at = OLDEST + (long) limit * Long.BYTES;
        for (long known = words.getVolatile(at); Epochs.since(epoch, epoch(known)) > 0; known = words.getVolatile(at)) {
            words.replace(at, known, epoch);
        }
    }

    /** The oldest epoch that counts towards a limit at a moment. */
    int oldestCounted(int limit, long moment) {
        return oldestCounted(limit, epoch(moment), time(moment));
    }

    private int oldestCounted(int limit, int present, long time) {
        int oldest = epoch(words.getAcquire(OLDEST + (long) limit * Long.BYTES));
        if (ringEpochs == 0) {
            return oldest;
        }
        long earliest = limits[limit].earliestCounted(time);
        // The ends are in order. Nearly always the first still counts; after a pause, this is a binary search.
        for (int left = Epochs.since(present, oldest), step = 0; left > 0; step = left / 2) {
            if (endOf(Epochs.plus(oldest, step)) < earliest) {
                oldest = Epochs.plus(oldest, step + 1);
                left -= step + 1;
            } else {
                left = step;
            }
        }
        return oldest;
    }

    /** For a reader, the present epoch may have ended though no writer has said so. Its end is then the present time. */
    private long endOf(int epoch) {
        long now = words.getAcquire(NOW);
        return time(epoch == epoch(now) ? end(now) : words.get(endAt(epoch)));
    }

    /** The oldest epoch that counts towards any limit at a moment. */
    int oldestCounted(long moment) {
        int oldest = oldestCounted(0, moment);
        for (int limit = 1; limit < limits.length; limit++) {
            oldest = Epochs.earlier(oldest, oldestCounted(limit, moment));
        }
        return oldest;
    }

    /** The oldest epoch that has not been given up for good. */
    int oldestKept() {
        int oldest = epoch(words.get(OLDEST));
        for (int limit = 1; limit < limits.length; limit++) {
            oldest = Epochs.earlier(oldest, epoch(words.get(OLDEST + (long) limit * Long.BYTES)));
        }
        return oldest;
    }

    /** The oldest epoch whose slots a writer leaves alone. A jump in doubt frees slots only once they are needed. */
    int oldestSpared(long moment) {
        return trust(moment) != TRUSTED && hasTaken(moment, 2 * crowdedSlots) ? oldestCounted(moment) : oldestKept();
    }

    private boolean hasTaken(long moment, long slots) {
        long taken = words.get(TAKEN);
        return epoch(taken) == epoch(moment) && taken >> Epochs.BITS >= slots;
    }

    /** Notes that a slot was taken or emptied. Only a sample is written, so that writers seldom share the line. */
    void countSlot(long hash, int epoch, int delta) {
        long weight = sampling;
        if (((((hash + epoch) * Mix.GOLDEN) >>> 24) & (weight - 1)) == 0 && ringEpochs > 0 && delta != 0) {
            countSample(epoch, delta * weight);
        }
    }

    private void countSample(int epoch, long slots) {
        long taken;
        do {
            taken = words.getVolatile(TAKEN);
        } while (epoch == presentEpoch()
                && !words.replace(TAKEN, taken, (epoch(taken) == epoch ? taken : epoch) + (slots << Epochs.BITS)));
    }

    /**
     * Ends the present epoch, and gives up all before the new one.
     *
     * @param mayRewind whether the next reading may take the time back by any distance
     */
    void clear(boolean mayRewind) {
        long now;
        long next;
        do {
            now = words.getVolatile(NOW);
            next = Moment.of(time(now), mayRewind ? AHEAD : trust(now), Epochs.plus(epoch(now), 1));
            if (ringEpochs > 0) {
                recordEnd(end(now));
            }
        } while (!words.replace(NOW, now, next));
        for (int limit = 0; limit < limits.length; limit++) {
            raiseOldest(limit, epoch(next));
        }
        if (mayRewind) {
            words.set(EARLIEST_END, 0);
            words.set(JUMPED_TO, time(now));
            words.setOrdered(JUMPED_FROM, 0);
        }
        onNewEpoch.accept(epoch(next));
    }
}
