package io.offsieve.stress.cuckoo;

import io.offsieve.CuckooFilter;
import io.offsieve.CuckooSpec;
import io.offsieve.internal.format.Header;
import io.offsieve.stress.Polling;
import io.offsieve.stress.Removals;
import io.offsieve.stress.Slab;
import io.offsieve.stress.Snapshots;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;
import org.openjdk.jcstress.infra.results.Z_Result;

/** The cuckoo filter. In each suite about moves, the very key that is sought or removed is forced to move. */
public final class CuckooSuites {
    private static final long KEY = 0;
    private static final int ROUNDS = 4;
    private static final Slab<CuckooFilter> ONCE = new Slab<>(CuckooSpec.of(8, 0.001), filter -> filter.add(KEY));
    private static final Shuttle SHUTTLE = Shuttle.find();

    private CuckooSuites() {}

    @Outcome(id = "3", expect = Expect.ACCEPTABLE, desc = "Both adds were counted.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "An add was lost, or counted twice.")
    static class NoAddIsLost {}

    @JCStressTest
    @State
    public static class TwoAddsToOneBucket extends NoAddIsLost {
        private final CuckooFilter filter = ONCE.next();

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
    public static class BrokenTwinOfAdds extends NoAddIsLost {
        private final MemorySegment memory = ONCE.nextMemory();
        private final CuckooFilter one = ONCE.openAlone(memory);
        private final CuckooFilter other = ONCE.openAlone(memory);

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
            result.r1 = Removals.of(ONCE.open(memory), KEY);
        }
    }

    @JCStressTest
    @Outcome(id = "1", expect = Expect.ACCEPTABLE, desc = "The add and the remove cancelled out.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "One of them was lost.")
    @State
    public static class AddBesideRemove {
        private final CuckooFilter filter = ONCE.next();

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
    public static class LookUpBesideMoves extends Polling {
        private final CuckooFilter filter = SHUTTLE.slab.next();

        @Actor
        public void mover() {
            SHUTTLE.run(filter, ROUNDS);
            endLooking();
        }

        @Actor
        public void reader(Z_Result result) {
            result.r1 = alwaysFinds(() -> filter.mightContain(SHUTTLE.moved));
        }
    }

    /** This reader checks no version: it copies the buckets one by one, and asks its own copy. */
    @JCStressTest
    @State
    public static class BrokenTwinOfLookUps extends Polling {
        private final MemorySegment memory = SHUTTLE.slab.nextMemory();
        private final CuckooFilter filter = SHUTTLE.slab.open(memory);
        private final MemorySegment copy = SHUTTLE.slab.nextMemory();
        private final CuckooFilter careless = SHUTTLE.slab.open(copy);

        @Actor
        public void mover() {
            SHUTTLE.run(filter, ROUNDS);
            endLooking();
        }

        @Actor
        public void reader(Z_Result result) {
            result.r1 = alwaysFinds(() -> {
                for (long at = Header.FIXED_BYTES; at < memory.byteSize(); at += Long.BYTES) {
                    copy.set(ValueLayout.JAVA_LONG, at, memory.get(ValueLayout.JAVA_LONG, at));
                }
                return careless.mightContain(SHUTTLE.moved);
            });
        }
    }

    @JCStressTest
    @State
    public static class BatchBesideMoves extends Polling {
        private final CuckooFilter filter = SHUTTLE.slab.next();
        private final long[] batch = {SHUTTLE.moved};
        private final int[] hits = new int[1];

        @Actor
        public void mover() {
            SHUTTLE.run(filter, ROUNDS);
            endLooking();
        }

        @Actor
        public void reader(Z_Result result) {
            result.r1 = alwaysFinds(() -> filter.select(batch, 0, 1, hits) == 1);
        }
    }

    @JCStressTest
    @State
    public static class SnapshotBesideMoves extends Polling {
        private final CuckooFilter filter = SHUTTLE.slab.next();

        @Actor
        public void mover() {
            SHUTTLE.run(filter, ROUNDS);
            endLooking();
        }

        @Actor
        public void copier(Z_Result result) {
            result.r1 = alwaysFinds(() -> Snapshots.holds(filter, Shuttle.RESIDENTS));
        }
    }

    @JCStressTest
    @Outcome(id = "true, false", expect = Expect.ACCEPTABLE, desc = "The key was found, and is gone.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The remove missed the key, or a move left a copy of it.")
    @State
    public static class RemoveBesideMoves {
        private final CuckooFilter filter = SHUTTLE.slab.next();

        @Actor
        public void mover() {
            SHUTTLE.run(filter, 1);
        }

        @Actor
        public void remover(ZZ_Result result) {
            result.r1 = filter.remove(SHUTTLE.moved);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r2 = filter.mightContain(SHUTTLE.moved);
        }
    }

    @JCStressTest
    @Outcome(id = "1", expect = Expect.ACCEPTABLE, desc = "The key is held once.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The moves lost the key, or doubled it.")
    @State
    public static class TwoMovesOfOneKey {
        private final CuckooFilter filter = SHUTTLE.slab.next();

        @Actor
        public void first() {
            SHUTTLE.run(filter, 1);
        }

        @Actor
        public void second() {
            SHUTTLE.run(filter, 1);
        }

        @Arbiter
        public void check(I_Result result) {
            result.r1 = Removals.of(filter, SHUTTLE.moved);
        }
    }

    @JCStressTest
    @Outcome(id = "1", expect = Expect.ACCEPTABLE, desc = "Only the add after the clear counts.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "A move took the later add, or brought a cleared one back.")
    @State
    public static class ClearBesideMoves {
        private final CuckooFilter filter = SHUTTLE.slab.next();

        @Actor
        public void mover() {
            SHUTTLE.run(filter, 1);
        }

        @Actor
        public void clearer() {
            filter.clear();
            filter.add(SHUTTLE.moved);
        }

        @Arbiter
        public void check(I_Result result) {
            result.r1 = Removals.of(filter, SHUTTLE.moved);
        }
    }
}
