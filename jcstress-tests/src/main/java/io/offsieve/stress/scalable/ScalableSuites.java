package io.offsieve.stress.scalable;

import io.offsieve.ScalableBloomFilter;
import io.offsieve.ScalableSpec;
import io.offsieve.stress.Slab;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The scalable filter, one key short of growing. Its two handles share nothing but memory, as two processes do. */
public final class ScalableSuites {
    private static final ScalableSpec SPEC = ScalableSpec.of(4, 1e-6);
    private static final long PLANNED_BYTES = SPEC.plan().bytes();
    private static final Slab<ScalableBloomFilter> FULL =
            new Slab<>(SPEC, filter -> LongStream.range(0, 4).forEach(filter::add));

    private ScalableSuites() {}

    /** The growers must zero the room of the new stage first. */
    private static MemorySegment usedMemory() {
        MemorySegment memory = FULL.nextMemory();
        memory.asSlice(PLANNED_BYTES).fill((byte) 0x11);
        return memory;
    }

    @Outcome(
            id = "2, 2",
            expect = Expect.ACCEPTABLE,
            desc = "One stage was added, and each handle finds the other's key.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The growers disagree, or one erased a key.")
    static class GrowersAgree {}

    @JCStressTest
    @State
    public static class TwoGrowers extends GrowersAgree {
        private final MemorySegment memory = usedMemory();
        private final ScalableBloomFilter one = FULL.open(memory);
        private final ScalableBloomFilter other = FULL.open(memory);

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

    @JCStressTest
    @State
    public static class BrokenTwinOfGrowers extends GrowersAgree {
        private final MemorySegment memory = usedMemory();
        private final ScalableBloomFilter one = FULL.openAlone(memory);
        private final ScalableBloomFilter other = FULL.openAlone(memory);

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

    @JCStressTest
    @Outcome(
            id = "true, false",
            expect = Expect.FORBIDDEN,
            desc = "The add had returned, and its stage was overlooked.")
    @Outcome(expect = Expect.ACCEPTABLE, desc = "The key was found, or the add had not returned.")
    @State
    public static class AnAddToANewStageIsSeen {
        private final MemorySegment memory = usedMemory();
        private final ScalableBloomFilter one = FULL.open(memory);
        private final ScalableBloomFilter other = FULL.open(memory);
        private volatile boolean returned;

        @Actor
        public void grower() {
            one.add(-1);
            returned = true;
        }

        @Actor
        public void reader(ZZ_Result result) {
            for (int looks = 0; looks < 1000 && !result.r1; looks++) {
                result.r1 = returned;
                result.r2 = other.mightContain(-1);
            }
        }
    }
}
