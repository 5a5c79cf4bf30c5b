package io.offsieve.stress.bloom;

import io.offsieve.BloomFilter;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.memory.Limits;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Mode;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.Signal;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;
import org.openjdk.jcstress.infra.results.Z_Result;

/** The Bloom filter, in every shape. */
public final class BloomSuites {

    // A polling loop gets this long to be compiled before its key comes.
    private static final Duration COMPILING_TIME = Duration.ofMillis(100);

    private BloomSuites() {}

    @Outcome(id = "true, true", expect = Expect.ACCEPTABLE, desc = "Both keys are present.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "One write overwrote the other.")
    static class BothKeysStay {}

    @JCStressTest
    @State
    public static class TwoAddsToSingleWords extends BothKeysStay {
        private final Shape shape = Shape.oneOf(Shape.ALIGNED, Shape.UNALIGNED);
        private final BloomFilter filter = shape.slab.next();

        @Actor
        public void first() {
            filter.add(shape.key);
        }

        @Actor
        public void second() {
            filter.add(shape.neighbour);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r1 = filter.mightContain(shape.key);
            result.r2 = filter.mightContain(shape.neighbour);
        }
    }

    @JCStressTest
    @State
    public static class TwoAddsToOnePair extends BothKeysStay {
        private final Shape shape = Shape.PAIR;
        private final BloomFilter filter = shape.slab.next();

        @Actor
        public void first() {
            filter.add(shape.key);
        }

        @Actor
        public void second() {
            filter.add(shape.neighbour);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r1 = filter.mightContain(shape.key);
            result.r2 = filter.mightContain(shape.neighbour);
        }
    }

    @JCStressTest
    @State
    public static class TwoAddsToWiderShapes extends BothKeysStay {
        private final Shape shape =
                Shape.oneOf(Shape.FOUR_WORDS, Shape.EIGHT_WORDS, Shape.TWO_LINES, Shape.THREE_LINES);
        private final BloomFilter filter = shape.slab.next();

        @Actor
        public void first() {
            filter.add(shape.key);
        }

        @Actor
        public void second() {
            filter.add(shape.neighbour);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r1 = filter.mightContain(shape.key);
            result.r2 = filter.mightContain(shape.neighbour);
        }
    }

    @JCStressTest
    @State
    public static class BrokenTwinOfUnalignedAdds extends BothKeysStay {
        private final Shape shape = Shape.UNALIGNED;
        private final MemorySegment memory = shape.slab.nextMemory();
        private final BloomFilter one = shape.slab.openAlone(memory);
        private final BloomFilter other = shape.slab.openAlone(memory);

        @Actor
        public void first() {
            one.add(shape.key);
        }

        @Actor
        public void second() {
            other.add(shape.neighbour);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r1 = one.mightContain(shape.key);
            result.r2 = one.mightContain(shape.neighbour);
        }
    }

    @JCStressTest
    @State
    public static class BrokenTwinOfAlignedAdds extends BothKeysStay {
        private final Shape shape = Shape.oneOf(Shape.PAIR, Shape.FOUR_WORDS, Shape.THREE_LINES);
        private final MemorySegment memory = shape.slab.nextMemory();
        private final BloomFilter one = shape.slab.openAlone(memory);
        private final BloomFilter other = shape.slab.openAlone(memory);

        @Actor
        public void first() {
            one.add(shape.key);
        }

        @Actor
        public void second() {
            other.add(shape.neighbour);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r1 = one.mightContain(shape.key);
            result.r2 = one.mightContain(shape.neighbour);
        }
    }

    @JCStressTest
    @State
    public static class BatchBesideAdd extends BothKeysStay {
        private final Shape shape = Shape.any();
        private final BloomFilter filter = shape.slab.next();
        private final long[] batch = {shape.key};

        @Actor
        public void batch() {
            filter.addAll(batch, 0, 1);
        }

        @Actor
        public void single() {
            filter.add(shape.neighbour);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r1 = filter.mightContain(shape.key);
            result.r2 = filter.mightContain(shape.neighbour);
        }
    }

    @JCStressTest
    @State
    public static class UnionBesideAdd extends BothKeysStay {
        private static final Shape SHAPE = Shape.EIGHT_WORDS;
        private static final BloomFilter SOURCE = SHAPE.slab.open(Arena.ofAuto()
                .allocate(Header.FIXED_BYTES + Limits.LINE, Limits.LINE)
                .copyFrom(SHAPE.slab.nextMemory()));

        static {
            SOURCE.add(SHAPE.key);
        }

        private final BloomFilter filter = SHAPE.slab.next();

        @Actor
        public void merger() {
            filter.union(SOURCE);
        }

        @Actor
        public void adder() {
            filter.add(SHAPE.neighbour);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r1 = filter.mightContain(SHAPE.key);
            result.r2 = filter.mightContain(SHAPE.neighbour);
        }
    }

    @JCStressTest
    @Outcome(id = "true, false", expect = Expect.FORBIDDEN, desc = "The add had returned, and its key was missed.")
    @Outcome(expect = Expect.ACCEPTABLE, desc = "The key was found, or the add had not returned.")
    @State
    public static class AReturnedAddIsSeen {
        private final Shape shape = Shape.any();
        private final BloomFilter filter = shape.slab.next();
        private volatile boolean returned;

        @Actor
        public void writer() {
            filter.add(shape.key);
            returned = true;
        }

        @Actor
        public void reader(ZZ_Result result) {
            result.r1 = returned;
            result.r2 = filter.mightContain(shape.key);
        }
    }

    @JCStressTest
    @Outcome(id = "true, true", expect = Expect.ACCEPTABLE, desc = "Each finds the key, whoever set its bits.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "An add that found a word set returned before the other word was.")
    @State
    public static class AnAddThatFoundItsBitsSetIsSeen {
        private final Shape shape = Shape.any();
        private final BloomFilter filter = shape.slab.next();

        @Actor
        public void first(ZZ_Result result) {
            result.r1 = addAndFind(filter, shape.key, shape.key);
        }

        @Actor
        public void second(ZZ_Result result) {
            result.r2 = addAndFind(filter, shape.key, shape.key);
        }
    }

    @JCStressTest
    @Outcome(id = "false, false", expect = Expect.FORBIDDEN, desc = "Both adds returned before they could be seen.")
    @Outcome(expect = Expect.ACCEPTABLE, desc = "The later look-up saw the other's add.")
    @State
    public static class AnAddIsVisibleWhenItReturns {
        private final Shape shape = Shape.any();
        private final BloomFilter filter = shape.slab.next();

        @Actor
        public void first(ZZ_Result result) {
            result.r1 = addAndFind(filter, shape.key, shape.neighbour);
        }

        @Actor
        public void second(ZZ_Result result) {
            result.r2 = addAndFind(filter, shape.neighbour, shape.key);
        }
    }

    private static boolean addAndFind(BloomFilter filter, long added, long sought) {
        filter.add(added);
        return filter.mightContain(sought);
    }

    @JCStressTest
    @Outcome(id = "false", expect = Expect.ACCEPTABLE, desc = "The cleared key is gone.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The add brought cleared bits back.")
    @State
    public static class ClearBesideAdd {
        private final Shape shape = Shape.any();
        private final BloomFilter filter = shape.slab.next();

        public ClearBesideAdd() {
            filter.add(shape.key);
        }

        @Actor
        public void clearer() {
            filter.clear();
        }

        @Actor
        public void adder() {
            filter.add(shape.neighbour);
        }

        @Arbiter
        public void check(Z_Result result) {
            result.r1 = filter.mightContain(shape.key);
        }
    }

    @Outcome(id = "TERMINATED", expect = Expect.ACCEPTABLE, desc = "The reader saw the key.")
    @Outcome(id = "STALE", expect = Expect.FORBIDDEN, desc = "The JIT hoisted the reads out of the loop.")
    static class PollingEnds {}

    @JCStressTest(Mode.Termination)
    @State
    public static class PollingReaderEnds extends PollingEnds {
        private final BloomFilter filter = Shape.UNALIGNED.slab.next();

        @Actor
        public void poll() {
            while (!filter.mightContain(0)) {
                // Empty: any hint here would itself be a barrier.
            }
        }

        @Signal
        public void add() throws InterruptedException {
            Thread.sleep(COMPILING_TIME);
            filter.add(0);
        }
    }

    @JCStressTest(Mode.Termination)
    @State
    public static class PollingReaderOfAPairEnds extends PollingEnds {
        private final BloomFilter filter = Shape.PAIR.slab.next();

        @Actor
        public void poll() {
            while (!filter.mightContain(0)) {
                // Empty: any hint here would itself be a barrier.
            }
        }

        @Signal
        public void add() throws InterruptedException {
            Thread.sleep(COMPILING_TIME);
            filter.add(0);
        }
    }
}
