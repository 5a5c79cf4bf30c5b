package io.offsieve.stress.quotient;

import io.offsieve.QuotientFilter;
import io.offsieve.QuotientSpec;
import io.offsieve.internal.format.Control;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Region;
import io.offsieve.internal.memory.Words;
import io.offsieve.stress.Polling;
import io.offsieve.stress.Removals;
import io.offsieve.stress.Slab;
import io.offsieve.stress.Snapshots;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Comparator;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.Z_Result;

/** The quotient filter. Its table is so crowded that one key shifts most of the others. */
public final class QuotientSuites {
    private static final int RESIDENTS = 100;
    private static final long KEY = 0;
    private static final long[] KEYS = LongStream.range(0, RESIDENTS).toArray();
    private static final Slab<QuotientFilter> CROWDED =
            new Slab<>(QuotientSpec.of(80, 0.001), filter -> filter.addAll(KEYS, 0, RESIDENTS));
    private static final long SHIFTER = LongStream.range(-200, 0)
            .boxed()
            .max(Comparator.comparingLong(QuotientSuites::bytesChangedBy))
            .orElseThrow();

    private QuotientSuites() {}

    private static long bytesChangedBy(long key) {
        MemorySegment before = CROWDED.nextMemory();
        MemorySegment after = CROWDED.nextMemory();
        CROWDED.open(after).add(key);
        return LongStream.range(0, after.byteSize())
                .filter(at -> after.get(ValueLayout.JAVA_BYTE, at) != before.get(ValueLayout.JAVA_BYTE, at))
                .count();
    }

    private static void shiftUpAndDown(QuotientFilter filter) {
        filter.add(SHIFTER);
        filter.remove(SHIFTER);
    }

    @Outcome(id = "3", expect = Expect.ACCEPTABLE, desc = "Both adds were counted.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "An add was lost, or counted twice.")
    static class NoAddIsLost {}

    @JCStressTest
    @State
    public static class TwoWriters extends NoAddIsLost {
        private final QuotientFilter filter = CROWDED.next();

        @Actor
        public void first() {
            filter.add(KEY);
        }

        @Actor
        public void second() {
            filter.add(KEY);
        }

        @Arbiter
        public void check(I_Result result) {
            result.r1 = Removals.of(filter, KEY);
        }
    }

    @JCStressTest
    @State
    public static class BrokenTwinOfWriters extends NoAddIsLost {
        private final MemorySegment memory = CROWDED.nextMemory();
        private final QuotientFilter one = CROWDED.openAlone(memory);
        private final QuotientFilter other = CROWDED.openAlone(memory);

        @Actor
        public void first() {
            one.add(KEY);
        }

        @Actor
        public void second() {
            other.add(KEY);
        }

        @Arbiter
        public void check(I_Result result) {
            result.r1 = Removals.of(CROWDED.open(memory), KEY);
        }
    }

    @JCStressTest
    @Outcome(id = "1", expect = Expect.ACCEPTABLE, desc = "The add and the remove cancelled out.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "One of them was lost.")
    @State
    public static class AddBesideRemove {
        private final QuotientFilter filter = CROWDED.next();

        @Actor
        public void adder() {
            filter.add(KEY);
        }

        @Actor
        public void remover() {
            filter.remove(KEY);
        }

        @Arbiter
        public void check(I_Result result) {
            result.r1 = Removals.of(filter, KEY);
        }
    }

    @JCStressTest
    @State
    public static class LookUpBesideShifts extends Polling {
        private final QuotientFilter filter = CROWDED.next();

        @Actor
        public void shifter() {
            shiftUpAndDown(filter);
            endLooking();
        }

        @Actor
        public void reader(Z_Result result) {
            result.r1 = alwaysFinds(
                    () -> filter.mightContain(ThreadLocalRandom.current().nextInt(RESIDENTS)));
        }
    }

    @JCStressTest
    @State
    public static class BatchBesideShifts extends Polling {
        private final QuotientFilter filter = CROWDED.next();
        private final int[] hits = new int[8];

        @Actor
        public void shifter() {
            shiftUpAndDown(filter);
            endLooking();
        }

        @Actor
        public void reader(Z_Result result) {
            result.r1 = alwaysFinds(() -> filter.select(KEYS, RESIDENTS / 2, hits.length, hits) == hits.length);
        }
    }

    @JCStressTest
    @State
    public static class SnapshotBesideShifts extends Polling {
        private final QuotientFilter filter = CROWDED.next();

        @Actor
        public void shifter() {
            shiftUpAndDown(filter);
            endLooking();
        }

        @Actor
        public void copier(Z_Result result) {
            result.r1 = alwaysFinds(() -> Snapshots.holds(filter, RESIDENTS));
        }
    }

    @JCStressTest
    @Outcome(id = "1, 0", expect = Expect.ACCEPTABLE, desc = "Only the add after the clear counts.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The shift lost the later add, or brought a cleared key back.")
    @State
    public static class ClearBesideShifts {
        private final QuotientFilter filter = CROWDED.next();

        @Actor
        public void shifter() {
            shiftUpAndDown(filter);
        }

        @Actor
        public void clearer() {
            filter.clear();
            filter.add(KEY);
        }

        @Arbiter
        public void check(II_Result result) {
            result.r1 = Removals.of(filter, KEY);
            result.r2 = filter.select(KEYS, 0, RESIDENTS, new int[RESIDENTS]);
        }
    }

    /** The writer of the third add has died with the lock, just before it would have cleared its journal. */
    @JCStressTest
    @Outcome(id = "5", expect = Expect.ACCEPTABLE, desc = "The dead writer's add and both later ones were counted.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The change was finished again after a later one.")
    @State
    public static class TwoHeirsOfADeadWriter {
        // The file format gives the place of the journal and the code of this action.
        private static final long ACTION_AT = Header.FIXED_BYTES + 256;
        private static final long OVERWRITE = 4;
        private static final Slab<QuotientFilter> THRICE =
                new Slab<>(QuotientSpec.of(1, 0.001), filter -> filter.addAll(new long[3], 0, 3));

        private final MemorySegment memory = THRICE.nextMemory();

        public TwoHeirsOfADeadWriter() {
            Words words = new Words(memory, Access.SHARED);
            words.set(ACTION_AT, OVERWRITE);
            words.set(Control.WRITER_LOCK, Region.ABANDONED);
        }

        @Actor
        public void first() {
            THRICE.open(memory).add(KEY);
        }

        @Actor
        public void second() {
            THRICE.open(memory).add(KEY);
        }

        @Arbiter
        public void check(I_Result result) {
            result.r1 = (int) THRICE.open(memory).count(KEY);
        }
    }
}
