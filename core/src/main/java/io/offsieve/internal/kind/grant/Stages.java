package io.offsieve.internal.kind.grant;

import io.offsieve.internal.filter.Growth;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Words;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a filter that has grown, and where they lie. New grants go to the newest stage, and an older one is read
 * until its last epoch has been given up.
 *
 * <pre>
 * body:      | directory | stages 0 to n | timeline | further stages |
 * directory: | n | for each stage: its capacity in keys, and its retirement |
 * </pre>
 *
 * A grower extends the storage and then publishes the stage by one compare-and-set on its capacity, so it holds nobody
 * up, and if killed leaves only spare zeros. In a new filter n is 0. A snapshot puts the timeline behind all stages: it is
 * then copied last, and so is never older than a slot.
 */
final class Stages {
    static final int DIRECTORY_BYTES = 8 * Limits.LINE;

    private static final int MAX_STAGES = (DIRECTORY_BYTES - Long.BYTES) / (2 * Long.BYTES);

    /** In a retirement word, beside the last epoch in which the stage can have taken a grant. */
    private static final long RETIRED = 1L << Integer.SIZE;

    /** In a retirement word: no grant in the stage counts any more. */
    private static final long DRAINED = -1;

    record Stage(
            int index,
            long keys,
            Buckets buckets,
            long end,
            @Nullable Stage older) {}

    private final StoredFilter stored;
    private final Words directory;
    private final GrantLayout layout;
    private final long lastBeforeTimeline;
    private @Nullable Words timeline;

    // Filling a new stage takes long, so it has a lock apart from the one under which calls map a stage.
    private final Object growing = new Object();

    // A racy read is safe: stages are immutable, and a stale one is caught by the directory check.
    private Stage newest;

    Stages(StoredFilter stored, GrantLayout layout) {
        this.stored = stored;
        this.directory = stored.body();
        this.layout = layout;
        this.lastBeforeTimeline = directory.get(0);
        long firstKeys = directory.get(capacityAt(0));
        this.newest = map(null, firstKeys == 0 ? layout.request().keys() : firstKeys);
        catchUp();
    }

    private static long capacityAt(int stage) {
        return Long.BYTES + 2L * Long.BYTES * stage;
    }

    private static long retirementAt(int stage) {
        return capacityAt(stage) + Long.BYTES;
    }

    private Stage map(@Nullable Stage older, long keys) {
        int index = older == null ? 0 : older.index + 1;
        long start = older == null ? DIRECTORY_BYTES : older.end;
        long bytes;
        try {
            Limits.require("stages", index + 1L, 1, MAX_STAGES);
            bytes = layout.buckets(Limits.require(
                            "a stage's capacity", keys, older == null ? 1 : older.keys + 1, Request.MAX_KEYS))
                    * Buckets.BYTES;
        } catch (IllegalArgumentException e) {
            throw stored.damaged(String.valueOf(e.getMessage()));
        }
        Buckets buckets = new Buckets(stored.words(start, bytes), layout);
        if (index == lastBeforeTimeline) {
            timeline = stored.words(start + bytes, layout.timelineBytes());
            bytes += layout.timelineBytes();
        }
        return new Stage(index, keys, buckets, start + bytes, older);
    }

    Words timeline() {
        if (timeline == null) {
            throw stored.damaged("its directory has no place for its clock");
        }
        return timeline;
    }

    Stage newest() {
        Stage stage = newest;
        return isNewest(stage) ? stage : catchUp();
    }

    boolean isNewest(Stage stage) {
        return directory.get(capacityAt(stage.index + 1)) == 0;
    }

    private synchronized Stage catchUp() {
        for (long keys; (keys = directory.getAcquire(capacityAt(newest.index + 1))) != 0; ) {
            newest = map(newest, keys);
        }
        return newest;
    }

    /** The stage before this one, unless none of its grants counts any more. */
    @Nullable
    Stage before(Stage stage) {
        Stage older = stage.older;
        return older == null || directory.get(retirementAt(older.index)) == DRAINED ? null : older;
    }

    /** The stages that are still read, oldest first. */
    List<Stage> inUse() {
        List<Stage> stages = new ArrayList<>();
        for (Stage stage = newest(); stage != null; stage = before(stage)) {
            stages.addFirst(stage);
        }
        return stages;
    }

    void growTo(long keys) {
        synchronized (growing) {
            for (Stage last = catchUp(); last.keys < keys; last = catchUp()) {
                if (last.index + 1 == MAX_STAGES) {
                    throw new IllegalArgumentException("the filter has grown " + last.index
                            + " times, which is the limit; a copy of it can grow again");
                }
                long bytes = layout.buckets(keys) * Buckets.BYTES;
                layout.requireRate(keys, inUse().size() + 1);
                Growth.publish(stored, last.end, bytes, capacityAt(last.index + 1), keys);
            }
        }
    }

    /**
     * Notes the last epoch of each stage that has a successor, and drops those whose last epoch has been given up. A grant
     * in an old stage stands only if its writer saw no successor after making it, so the epoch that is read here, after
     * the successor, is no earlier than that grant's.
     */
    void retire(Timeline time) {
        for (Stage stage = before(newest()); stage != null; stage = before(stage)) {
            long at = retirementAt(stage.index);
            long retirement = directory.getVolatile(at);
            if (retirement == 0) {
                directory.replace(at, 0, RETIRED | time.presentEpoch());
            } else if (Epochs.since(time.oldestKept(), Moment.epoch(retirement)) > 0) {
                directory.replace(at, retirement, DRAINED);
            }
        }
    }

    /** The body, without the stages that are drained. A stage that is published later holds no earlier grant. */
    List<MemorySegment> snapshot(Arena scratch) {
        List<Stage> stages = inUse();
        Words copy = new Words(scratch.allocate(DIRECTORY_BYTES), Access.SINGLE_THREAD);
        List<MemorySegment> pieces = new ArrayList<>(List.of(copy.segment()));
        copy.set(0, stages.size() - 1L);
        for (int i = 0; i < stages.size(); i++) {
            Stage stage = stages.get(i);
            copy.set(capacityAt(i), stage.keys);
            copy.set(retirementAt(i), i + 1 < stages.size() ? directory.get(retirementAt(stage.index)) : 0);
            pieces.add(stage.buckets.words.segment());
        }
        pieces.add(timeline().segment());
        return pieces;
    }
}
