package io.offsieve.internal.kind.grant;

import io.offsieve.FilterClock;
import io.offsieve.FilterFileException;
import io.offsieve.FilterFullException;
import io.offsieve.internal.filter.WindowSettings;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.kind.grant.Stages.Stage;
import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Words;
import io.offsieve.internal.platform.HostClocks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides grants without a lock, in the {@link Buckets} of all {@link Stages}, by the epochs of a {@link Timeline}.
 *
 * <p><b>Record, then count.</b> A caller that finds the key under its limits records a grant by one compare-and-set, and
 * then counts the key's grants again. Of any two racers, the one that recorded later sees both. So if the count is still
 * within every limit, the grant stands. If not, the caller withdraws it and starts over. Whoever was refused for that
 * passing grant loses nothing, since the last to withdraw sees no other and gets it. Racers aim at the same slot, and the
 * compare-and-set alone decides among them, unless a release, an expiry or a growth came between their searches. A retry
 * thus means that some other call made progress. This is the scheme of Purcell and Harris (2005), without their second
 * compare-and-set: that a caller may withdraw makes it needless.
 *
 * <p><b>Several limits</b> are several counts of the same grants, each from its own oldest epoch. So a grant is spent on
 * all of them or on none.
 *
 * <p><b>Epochs and stages.</b> A grant stands only if the epoch and the newest stage are unchanged after it was recorded.
 * Every caller of a later epoch or stage then starts later still, and sees it. A clear is a new epoch too, so it forgets a
 * grant wholly or not at all.
 *
 * <p><b>Taking back.</b> A release or a refund removes the key's latest grant, which may be one that a racer is about to
 * withdraw. That racer then removes the next latest in its place, so the result is as if they had taken turns.
 *
 * <p>A killed writer leaves at most a grant that nobody received, and some hints one too high.
 */
final class GrantTable implements Grants {
    /** A filter that may grow by itself does so above this fill, as a sample of this many buckets shows it. */
    private static final double GROWTH_FILL = 0.85;

    private static final int SAMPLED_BUCKETS = 64;

    private final GrantLayout layout;
    private final Limit[] limits;
    private final int lowestLimit;
    private final boolean hasOneLimitOffCalendar;
    private final long growthLimit;
    private final boolean eventTime;
    private final boolean followsCalendar;
    private final Stages stages;
    private final Timeline timeline;
    private final @Nullable SystemTime systemTime;

    // The stage for which the timeline was last given its capacity. A race only gives it again.
    private Stage sized;

    GrantTable(StoredFilter stored, GrantLayout layout, HostClocks host) {
        Request request = layout.request();
        this.layout = layout;
        this.limits = Limit.of(request).toArray(Limit[]::new);
        this.lowestLimit =
                Stream.of(limits).mapToInt(limit -> limit.grants).min().orElseThrow();
        this.hasOneLimitOffCalendar = limits.length == 1 && !limits[0].followsCalendar();
        this.growthLimit = request.settings().number(WindowSettings.GROWTH_LIMIT);
        this.eventTime = request.settings().get(WindowSettings.CLOCK) != null;
        this.followsCalendar = Stream.of(limits).anyMatch(Limit::followsCalendar);
        this.stages = new Stages(stored, layout);
        this.systemTime = eventTime || request.windowMillis() == 0
                ? null
                : new SystemTime(host, stages.timeline(), followsCalendar);
        InstantSource given = stored.clock();
        LongSupplier clock = eventTime && !given.equals(InstantSource.system()) ? given::millis : systemTime;
        this.timeline = new Timeline(stages.timeline(), layout, limits, clock, this::beginEpoch);
        this.sized = stages.newest();
        timeline.setCapacity(layout.slots(sized.keys()));
    }

    private void beginEpoch(int epoch) {
        stages.retire(timeline);
        stages.newest().buckets().sweep(epoch, timeline.oldestKept());
    }

    @Override
    public long tick() {
        return timeline.tick();
    }

    @Override
    public long peek() {
        return timeline.peek();
    }

    @Override
    public long touch(long hash) {
        return stages.newest().buckets().touch(hash);
    }

    @Override
    public int tryGrant(long hash, int firstLimit, long moment) {
        Stage stage = sized;
        int epoch = Moment.epoch(moment);
        if (stages.before(stage) != null || firstLimit == 0 || !isCurrent(stage, epoch)) {
            return grantAnywhere(hash, firstLimit, moment);
        }
        long claimed = stage.buckets().claimAtHome(hash, epoch, timeline.oldestSpared(moment));
        if (claimed <= 0) {
            return -claimed >= firstLimit && keepsOnlyWhatCounts(moment)
                    ? REFUSED
                    : grantAnywhere(hash, firstLimit, moment);
        }
        timeline.countSlot(hash, epoch, 1);
        if (isCurrent(stage, epoch)
                && ((claimed & Buckets.ALONE) != 0 || isWithinLimits(stage, hash, firstLimit, moment, 0))) {
            return GRANTED;
        }
        withdraw(stage, hash, Buckets.targetOf(claimed), epoch);
        return grantAnywhere(hash, firstLimit, moment);
    }

    private boolean isCurrent(Stage stage, int epoch) {
        return timeline.presentEpoch() == epoch && stages.isNewest(stage);
    }

    /** Whether the grants that have not been given up are those that count towards the only limit, give or take a step. */
    private boolean keepsOnlyWhatCounts(long moment) {
        return hasOneLimitOffCalendar && Moment.trust(moment) == Moment.TRUSTED;
    }

    @SuppressWarnings("ReferenceEquality")
    private int grantAnywhere(long hash, int firstLimit, long firstMoment) {
        int lowest = Math.min(firstLimit, lowestLimit);
        long moment = firstMoment;
        boolean needsEverySlot = false;
        while (true) {
            moment = timeline.presentEpoch() == Moment.epoch(moment) ? moment : timeline.tick();
            int epoch = Moment.epoch(moment);
            Stage stage = stages.newest();
            if (stage != sized) {
                timeline.setCapacity(layout.slots(stage.keys()));
                sized = stage;
            }
            Buckets buckets = stage.buckets();
            int oldest = needsEverySlot ? timeline.oldestCounted(moment) : timeline.oldestSpared(moment);
            long found = buckets.search(hash, epoch, oldest);
            long target = Buckets.targetOf(found);
            // The slot is read before the count, so the compare-and-set fails if a racer has added to it since.
            long seen = buckets.words.getAcquire(target);
            boolean open = buckets.isOpen(seen, oldest);
            // No grant that stands can still enter an older stage, so one count of those serves twice.
            long inOlderStages = count(stages.before(stage), hash, oldest);
            boolean atLimit = Buckets.grantsOf(found) + inOlderStages >= lowest;
            if ((atLimit && keepsOnlyWhatCounts(moment))
                    || ((atLimit || !open) && !isWithinLimits(stage, hash, firstLimit, moment, 1))) {
                return REFUSED;
            }
            if (target == 0 && !needsEverySlot) {
                needsEverySlot = true;
            } else if ((target == 0 || (found & Buckets.FAR) != 0) && growsByItself(stage, oldest, target == 0)) {
                needsEverySlot = false;
            } else if (target == 0) {
                if (isCurrent(stage, epoch)) {
                    return NO_ROOM;
                }
            } else if (open
                    ? buckets.claim(hash, target, seen, epoch, oldest)
                    : buckets.addToOwn(hash, target, seen, epoch)) {
                timeline.countSlot(hash, epoch, open ? 1 : 0);
                if (isCurrent(stage, epoch)
                        && (inOlderStages + buckets.count(hash, oldest) <= lowest
                                || isWithinLimits(stage, hash, firstLimit, moment, 0))) {
                    return GRANTED;
                }
                withdraw(stage, hash, target, epoch);
            }
        }
    }

    /** If a release has taken the passing grant, the next latest goes in its place. A later epoch's is never touched. */
    private void withdraw(Stage stage, long hash, long target, int epoch) {
        if (!stage.buckets().take(hash, target, epoch, timeline)) {
            takeLatest(stage, hash, timeline.oldestKept(), epoch);
        }
    }

    private boolean growsByItself(Stage stage, int oldest, boolean full) {
        Buckets buckets = stage.buckets();
        if (stage.keys() >= growthLimit
                || (!full
                        && buckets.liveSlots(SAMPLED_BUCKETS, oldest)
                                < GROWTH_FILL * Math.min(buckets.slots(), SAMPLED_BUCKETS * Buckets.SLOTS))) {
            return false;
        }
        try {
            growTo(Math.min(growthLimit, 2 * stage.keys()));
            return true;
        } catch (FilterFullException | FilterFileException | IllegalArgumentException cannotGrow) {
            // The grant does not need the growth for as long as there is a free slot.
            if (full && cannotGrow instanceof FilterFileException) {
                throw cannotGrow;
            }
            return false;
        }
    }

    private boolean isWithinLimits(Stage newest, long hash, int firstLimit, long moment, int more) {
        for (int limit = 0; limit < limits.length; limit++) {
            if (count(newest, hash, timeline.oldestCounted(limit, moment)) + more
                    > (limit == 0 ? firstLimit : limits[limit].grants)) {
                return false;
            }
        }
        return true;
    }

    private long count(@Nullable Stage newest, long hash, int oldest) {
        long grants = 0;
        for (Stage stage = newest; stage != null; stage = stages.before(stage)) {
            grants += stage.buckets().count(hash, oldest);
        }
        return grants;
    }

    @Override
    public boolean isUnderLimits(long hash, int firstLimit, long moment) {
        Stage stage = stages.newest();
        return count(stage, hash, timeline.oldestKept()) < Math.min(firstLimit, lowestLimit)
                || isWithinLimits(stage, hash, firstLimit, moment, 1);
    }

    @Override
    public int count(long hash, long moment) {
        return (int) Math.min(Integer.MAX_VALUE, count(stages.newest(), hash, timeline.oldestCounted(0, moment)));
    }

    @Override
    public boolean holds(long hash, long moment) {
        return count(stages.newest(), hash, timeline.oldestCounted(moment)) > 0;
    }

    /** The clock is slow to read, and cannot matter for a key that has no grant at all. */
    @Override
    public boolean holds(long hash) {
        return count(stages.newest(), hash, timeline.oldestKept()) > 0 && holds(hash, peek());
    }

    @Override
    public boolean takeBack(long hash, long moment) {
        return takeLatest(stages.newest(), hash, timeline.oldestCounted(moment), timeline.presentEpoch());
    }

    private boolean takeLatest(Stage newest, long hash, int oldest, int latest) {
        for (Stage stage = newest; stage != null; stage = stages.before(stage)) {
            if (stage.buckets().takeLatest(hash, oldest, latest, timeline)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void clear() {
        // Event time and a calendar can both have followed a wrong clock into the future.
        timeline.clear(eventTime || followsCalendar);
    }

    @Override
    public long millisAheadOfClock() {
        return timeline.millisAheadOfClock();
    }

    @Override
    public void growTo(long keys) {
        stages.growTo(Limits.require("keys", keys, 1, Request.MAX_KEYS));
        stages.retire(timeline);
    }

    @Override
    public long capacity() {
        return stages.newest().keys();
    }

    @Override
    public FilterClock clock() {
        long latest = Timeline.latestTime(timeline.words);
        return new FilterClock(
                systemTime != null
                        ? FilterClock.Source.SYSTEM
                        : eventTime ? FilterClock.Source.EVENT : FilterClock.Source.NONE,
                Instant.ofEpochMilli(systemTime == null || latest == 0 ? latest : systemTime.toWall(latest)));
    }

    @Override
    public Usage usage() {
        int oldest = timeline.oldestCounted(timeline.peek());
        List<Stage> inUse = stages.inUse();
        DistinctSample keys = new DistinctSample();
        long inAll = 0;
        long inStage = 0;
        double rate = 0;
        for (Stage stage : inUse) {
            inStage = stage.buckets().liveSlots(Long.MAX_VALUE, oldest);
            inAll += inStage;
            rate += layout.rate(inStage);
            if (layout.countBits() > 1) {
                stage.buckets().forEachLiveFingerprint(oldest, keys);
            }
        }
        Stage newest = inUse.getLast();
        return new Usage(
                (double) inStage / newest.buckets().slots(),
                inAll / layout.slots(Math.max(newest.keys(), growthLimit)),
                layout.countBits() > 1 ? keys.estimate() : inAll,
                rate);
    }

    @Override
    public long bodyBytes() {
        return stages.newest().end();
    }

    @Override
    public List<MemorySegment> snapshot(Arena scratch) {
        return stages.snapshot(scratch);
    }

    @Override
    public List<Words> parts() {
        return Stream.concat(stages.inUse().stream().map(stage -> stage.buckets().words), Stream.of(timeline.words))
                .toList();
    }
}
