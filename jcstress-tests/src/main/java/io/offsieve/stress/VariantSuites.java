package io.offsieve.stress;

import io.offsieve.CountingSpec;
import io.offsieve.CuckooFilter;
import io.offsieve.CuckooSpec;
import io.offsieve.MutableFilter;
import io.offsieve.QuotientFilter;
import io.offsieve.QuotientSpec;
import io.offsieve.RemovableFilter;
import io.offsieve.ScalableBloomFilter;
import io.offsieve.ScalableSpec;
import io.offsieve.SizedSpec;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.Z_Result;

/** The protocols of the kinds that remove or grow. Rates are high, so that keys share counters and fingerprints. */
public final class VariantSuites {
    private static final int RESIDENTS = 30;

    private VariantSuites() {}

    private static <F extends MutableFilter> Slab<F> crowded(SizedSpec<?, F> spec, int keys) {
        return new Slab<>(spec, filter -> LongStream.range(0, keys).forEach(filter::add));
    }

    private static long resident() {
        return ThreadLocalRandom.current().nextInt(RESIDENTS);
    }

    private static long newcomer() {
        return ThreadLocalRandom.current().nextLong(1000, Long.MAX_VALUE);
    }

    @JCStressTest
    @Outcome(id = "true", expect = Expect.ACCEPTABLE, desc = "The added key and all the others are present.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The remove undid more than its own add.")
    @State
    public static class AddBesideRemove {
        private static final List<Slab<? extends RemovableFilter>> SLABS = List.of(
                crowded(CountingSpec.of(1, 0.5), RESIDENTS),
                crowded(CuckooSpec.of(8, 0.1), RESIDENTS),
                crowded(QuotientSpec.of(RESIDENTS, 0.1), RESIDENTS));

        private final RemovableFilter filter =
                SLABS.get(ThreadLocalRandom.current().nextInt(SLABS.size())).next();
        private final long removed = resident();
        private final long added = newcomer();

        @Actor
        public void adder() {
            filter.add(added);
        }

        @Actor
        public void remover() {
            filter.remove(removed);
        }

        @Arbiter
        public void check(Z_Result result) {
            result.r1 = filter.mightContain(added)
                    && LongStream.range(0, RESIDENTS).allMatch(key -> key == removed || filter.mightContain(key));
        }
    }

    @JCStressTest
    @Outcome(id = "true", expect = Expect.ACCEPTABLE, desc = "The resident key was found.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "It was missed between its two buckets.")
    @State
    public static class LookUpBesideCuckooMove {
        private static final Slab<CuckooFilter> SLAB = crowded(CuckooSpec.of(8, 0.001), 44);

        private final CuckooFilter filter = SLAB.next();
        private final long sought = resident();
        private final long added = newcomer();

        @Actor
        public void mover() {
            filter.tryAdd(added);
        }

        @Actor
        public void reader(Z_Result result) {
            result.r1 = filter.mightContain(sought) && filter.mightContain(sought + 1);
        }
    }

    @JCStressTest
    @Outcome(id = "true", expect = Expect.ACCEPTABLE, desc = "The resident key was found.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "It was missed in a half-shifted block.")
    @State
    public static class LookUpBesideQuotientShift {
        private static final Slab<QuotientFilter> SLAB = crowded(QuotientSpec.of(RESIDENTS, 0.001), RESIDENTS);

        private final QuotientFilter filter = SLAB.next();
        private final long sought = resident();
        private final long added = newcomer();

        @Actor
        public void shifter() {
            filter.add(added);
        }

        @Actor
        public void reader(Z_Result result) {
            result.r1 = filter.mightContain(sought);
        }
    }

    @JCStressTest
    @Outcome(
            id = "2, 2",
            expect = Expect.ACCEPTABLE,
            desc = "One stage was added, and each handle finds the other's key.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The growers disagree.")
    @State
    public static class TwoGrowers {
        private static final Slab<ScalableBloomFilter> SLAB = crowded(ScalableSpec.of(4, 0.01), 4);

        // Two handles share nothing but the memory, as two processes do.
        private final MemorySegment memory = SLAB.nextMemory();
        private final ScalableBloomFilter one = SLAB.open(memory);
        private final ScalableBloomFilter other = SLAB.open(memory);

        @Actor
        public void first() {
            one.add(-1);
        }

        @Actor
        public void second() {
            other.add(-2);
        }

        @Arbiter
        public void check(II_Result result) {
            result.r1 = (one.mightContain(-2) ? 1 : 0) + (other.mightContain(-1) ? 1 : 0);
            result.r2 = one.stages();
        }
    }
}
