package io.offsieve.stress.storage;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import io.offsieve.stress.Slab;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The protocols of the storages, which are the same for every kind. */
public final class StorageSuites {
    private static final BloomSpec SPEC = BloomSpec.of(1, 0.001);

    private StorageSuites() {}

    @JCStressTest
    @Outcome(id = "1", expect = Expect.ACCEPTABLE, desc = "The use came first.")
    @Outcome(id = "-1", expect = Expect.ACCEPTABLE, desc = "The use was refused.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "Freed memory gave an answer.")
    @State
    public static class CloseBesideUse {
        private final BloomFilter filter = Filters.create(SPEC, OffHeap.memory());

        @Actor
        public void closer() {
            filter.close();
        }

        @Actor
        public void user(I_Result result) {
            try {
                filter.add(0);
                result.r1 = filter.mightContain(0) ? 1 : 0;
            } catch (IllegalStateException closed) {
                result.r1 = -1;
            }
        }
    }

    @JCStressTest
    @Outcome(id = "true, true", expect = Expect.ACCEPTABLE, desc = "Both got the same filter.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The later creator wiped the filter of the earlier.")
    @State
    public static class TwoCreatorsInOneBuffer {
        private static final Slab<BloomFilter> SLAB = new Slab<>(SPEC, _ -> {});

        private final Storage storage = OffHeap.segment(SLAB.nextMemory().fill((byte) 0));

        @Actor
        public void first() {
            Filters.openOrCreate(SPEC, storage).add(1);
        }

        @Actor
        public void second() {
            Filters.openOrCreate(SPEC, storage).add(2);
        }

        @Arbiter
        public void check(ZZ_Result result) {
            MembershipFilter filter = Filters.openReadOnly(storage);
            result.r1 = filter.mightContain(1);
            result.r2 = filter.mightContain(2);
        }
    }
}
