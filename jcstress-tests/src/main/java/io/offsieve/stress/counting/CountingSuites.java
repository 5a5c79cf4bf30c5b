package io.offsieve.stress.counting;

import io.offsieve.CountingBloomFilter;
import io.offsieve.CountingSpec;
import io.offsieve.stress.Removals;
import io.offsieve.stress.Slab;
import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** The counting filter. Both actors use one key, so that they meet in every word. */
public final class CountingSuites {
    private static final long KEY = 0;
    private static final CountingSpec SPEC = CountingSpec.of(1, 0.1);
    private static final Slab<CountingBloomFilter> ONCE = holding(1);
    private static final Slab<CountingBloomFilter> AT_THE_LIMIT = holding(15);

    private CountingSuites() {}

    private static Slab<CountingBloomFilter> holding(int repeats) {
        return new Slab<>(SPEC, filter -> filter.addAll(new long[repeats], 0, repeats));
    }

    @Outcome(id = "3", expect = Expect.ACCEPTABLE, desc = "Both adds were counted.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "An add was lost, or counted twice.")
    static class NoAddIsLost {}

    @JCStressTest
    @State
    public static class TwoAddsToOneWord extends NoAddIsLost {
        private final CountingBloomFilter filter = ONCE.next();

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
        private final CountingBloomFilter one = ONCE.openAlone(memory);
        private final CountingBloomFilter other = ONCE.openAlone(memory);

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
        private final CountingBloomFilter filter = ONCE.next();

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

    /** The add turns plain words into wide ones, and the remove turns them back. */
    @JCStressTest
    @Outcome(id = "15", expect = Expect.ACCEPTABLE, desc = "The add and the remove cancelled out.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "One of them was lost.")
    @State
    public static class AddBesideRemoveAtTheLimitOfFourBits {
        private final CountingBloomFilter filter = AT_THE_LIMIT.next();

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
}
