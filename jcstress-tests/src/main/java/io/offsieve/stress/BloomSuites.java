package io.offsieve.stress;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.SingleThreadFilters;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Mode;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.Signal;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The Bloom filter's contract. */
public final class BloomSuites {
    static final BloomSpec ONE_LINE = BloomSpec.of(1, 0.5);
    static final long KEY = 0;
    static final long NEIGHBOUR = neighbour();
    static final Slab<BloomFilter> SLAB = new Slab<>(ONE_LINE, _ -> {});

    private BloomSuites() {}

    /** A key that sets other bits of the very words that {@link #KEY} sets. */
    private static long neighbour() {
        for (long key = 1; ; key++) {
            MemorySegment memory = Arena.ofAuto().allocate(ONE_LINE.plan().bytes(), 64);
            BloomFilter filter = Filters.create(ONE_LINE, OffHeap.segment(memory));
            filter.add(KEY);
            filter.add(key);
            long[] words = memory.asSlice(memory.byteSize() - 64).toArray(ValueLayout.JAVA_LONG);
            if (LongStream.of(words).filter(word -> Long.bitCount(word) > 1).count() == 2
                    && LongStream.of(words).filter(word -> word != 0).count() == 2) {
                return key;
            }
        }
    }

    @JCStressTest
    @Outcome(id = "true, true", expect = Expect.ACCEPTABLE, desc = "Both keys are present.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "One add overwrote the other.")
    @State
    public static class TwoAddsToOneWord {
        private final BloomFilter filter = SLAB.next();

        @Actor
        public void first() {
            filter.add(KEY);
        }

        @Actor
        public void second() {
            filter.add(NEIGHBOUR);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r1 = filter.mightContain(KEY);
            result.r2 = filter.mightContain(NEIGHBOUR);
        }
    }

    /** Must fail: two plain writers on one buffer do what the atomic mode rules out. */
    @JCStressTest
    @Outcome(id = "true, true", expect = Expect.ACCEPTABLE, desc = "Both keys are present.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "One add overwrote the other.")
    @State
    public static class BrokenTwin {
        private final Storage storage = OffHeap.segment(SLAB.nextMemory());
        private final BloomFilter one = SingleThreadFilters.open(ONE_LINE, storage);
        private final BloomFilter other = SingleThreadFilters.open(ONE_LINE, storage);

        @Actor
        public void first() {
            one.add(KEY);
        }

        @Actor
        public void second() {
            other.add(NEIGHBOUR);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r1 = one.mightContain(KEY);
            result.r2 = one.mightContain(NEIGHBOUR);
        }
    }

    @JCStressTest
    @Outcome(id = "true, false", expect = Expect.FORBIDDEN, desc = "The add had returned, and its key was missed.")
    @Outcome(expect = Expect.ACCEPTABLE, desc = "The key was found, or the add had not returned.")
    @State
    public static class AReturnedAddIsSeen {
        private final BloomFilter filter = SLAB.next();
        private volatile boolean returned;

        @Actor
        public void writer() {
            filter.add(KEY);
            returned = true;
        }

        @Actor
        public void reader(ZZ_Result result) {
            result.r1 = returned;
            result.r2 = filter.mightContain(KEY);
        }
    }

    @JCStressTest
    @Outcome(id = "true, true", expect = Expect.ACCEPTABLE, desc = "Each finds the key, whoever set its bits.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "An add that found a word set returned before the other word was.")
    @State
    public static class AnAddThatFoundItsBitsSetIsSeen {
        private final BloomFilter filter = SLAB.next();

        @Actor
        public void first(ZZ_Result result) {
            result.r1 = addAndFind(filter, KEY, KEY);
        }

        @Actor
        public void second(ZZ_Result result) {
            result.r2 = addAndFind(filter, KEY, KEY);
        }
    }

    @JCStressTest
    @Outcome(id = "false, false", expect = Expect.FORBIDDEN, desc = "Both adds returned before they could be seen.")
    @Outcome(expect = Expect.ACCEPTABLE, desc = "The later look-up saw the other's add.")
    @State
    public static class AnAddIsVisibleWhenItReturns {
        private final BloomFilter filter = SLAB.next();

        @Actor
        public void first(ZZ_Result result) {
            result.r1 = addAndFind(filter, KEY, NEIGHBOUR);
        }

        @Actor
        public void second(ZZ_Result result) {
            result.r2 = addAndFind(filter, NEIGHBOUR, KEY);
        }
    }

    private static boolean addAndFind(BloomFilter filter, long added, long sought) {
        filter.add(added);
        return filter.mightContain(sought);
    }

    @JCStressTest(Mode.Termination)
    @Outcome(id = "TERMINATED", expect = Expect.ACCEPTABLE, desc = "The reader saw the key.")
    @Outcome(id = "STALE", expect = Expect.FORBIDDEN, desc = "The JIT hoisted the reads out of the loop.")
    @State
    public static class PollingReaderEnds {
        private final BloomFilter filter = SLAB.next();

        @Actor
        public void poll() {
            while (!filter.mightContain(KEY)) {
                // Empty: any hint here would itself be a barrier.
            }
        }

        @Signal
        public void add() {
            filter.add(KEY);
        }
    }

    @JCStressTest
    @Outcome(id = "true, true", expect = Expect.ACCEPTABLE, desc = "The merged key and the added key are present.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The union and the add overwrote each other.")
    @State
    public static class UnionBesideAdd {
        private static final BloomFilter SOURCE = new Slab<>(ONE_LINE, source -> source.add(KEY)).next();

        private final BloomFilter filter = SLAB.next();

        @Actor
        public void merger() {
            filter.union(SOURCE);
        }

        @Actor
        public void adder() {
            filter.add(NEIGHBOUR);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            result.r1 = filter.mightContain(KEY);
            result.r2 = filter.mightContain(NEIGHBOUR);
        }
    }

    @JCStressTest
    @Outcome(id = "1", expect = Expect.ACCEPTABLE, desc = "The use came first.")
    @Outcome(id = "-1", expect = Expect.ACCEPTABLE, desc = "The use was refused.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "Freed memory gave an answer.")
    @State
    public static class CloseBesideUse {
        private final BloomFilter filter = Filters.create(ONE_LINE, OffHeap.memory());

        @Actor
        public void closer() {
            filter.close();
        }

        @Actor
        public void user(I_Result result) {
            try {
                result.r1 = addAndFind(filter, KEY, KEY) ? 1 : 0;
            } catch (IllegalStateException closed) {
                result.r1 = -1;
            }
        }
    }
}
