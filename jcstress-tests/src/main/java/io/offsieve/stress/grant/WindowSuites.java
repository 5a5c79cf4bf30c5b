package io.offsieve.stress.grant;

import io.offsieve.CapSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.FrequencyCap;
import io.offsieve.stress.Slab;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** One winner, and the cap. Each actor has a time of its own, in a window of 8 ms with slices of 1 ms. */
public final class WindowSuites {
    private static final ThreadLocal<Instant> NOW = ThreadLocal.withInitial(() -> Instant.EPOCH);
    private static final Duration WINDOW = Duration.ofMillis(8);
    private static final DedupeSpec SPEC =
            DedupeSpec.of(4, 1e-6).withWindow(WINDOW).withClock(NOW::get);
    private static final Slab<Deduplicator> EMPTY = new Slab<>(SPEC, _ -> {});

    private WindowSuites() {}

    private static long key() {
        return ThreadLocalRandom.current().nextLong(1000, Long.MAX_VALUE);
    }

    private static boolean winsAt(long millis, Deduplicator seen, long key) {
        NOW.set(Instant.ofEpochMilli(millis));
        return seen.addIfAbsent(key);
    }

    @Outcome(
            id = {"true, false", "false, true"},
            expect = Expect.ACCEPTABLE,
            desc = "Exactly one won.")
    @Outcome(id = "true, true", expect = Expect.FORBIDDEN, desc = "Both won.")
    @Outcome(id = "false, false", expect = Expect.FORBIDDEN, desc = "Neither won.")
    static class ExactlyOneWins {
        final long key = key();
    }

    @JCStressTest
    @State
    public static class OneWinner extends ExactlyOneWins {
        private final Deduplicator seen = EMPTY.next();

        @Actor
        public void first(ZZ_Result result) {
            result.r1 = winsAt(0, seen, key);
        }

        @Actor
        public void second(ZZ_Result result) {
            result.r2 = winsAt(0, seen, key);
        }
    }

    @JCStressTest
    @State
    public static class AcrossASliceBoundary extends ExactlyOneWins {
        private final Deduplicator seen = EMPTY.next();

        @Actor
        public void before(ZZ_Result result) {
            result.r1 = winsAt(0, seen, key);
        }

        @Actor
        public void after(ZZ_Result result) {
            result.r2 = winsAt(1, seen, key);
        }
    }

    /** The slots of time 0 are taken at time 8 and free at time 9, so the two aim at different ones. */
    @JCStressTest
    @State
    public static class ReuseOfAnExpiredSlot extends ExactlyOneWins {
        private static final Slab<Deduplicator> EXPIRING =
                new Slab<>(SPEC, seen -> LongStream.range(0, 40).forEach(key -> winsAt(key / 39 * 8, seen, key)));

        private final Deduplicator seen = EXPIRING.next();

        @Actor
        public void before(ZZ_Result result) {
            result.r1 = winsAt(8, seen, key);
        }

        @Actor
        public void after(ZZ_Result result) {
            result.r2 = winsAt(9, seen, key);
        }
    }

    @JCStressTest
    @Outcome(
            id = {"1, 2", "2, 1"},
            expect = Expect.ACCEPTABLE,
            desc = "Three of four requests were granted.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "The limit was passed, or not reached.")
    @State
    public static class TheCap {
        private static final Slab<FrequencyCap> SLAB =
                new Slab<>(CapSpec.of(2, 1e-6, 3).withWindow(WINDOW).withClock(NOW::get), _ -> {});

        private final FrequencyCap cap = SLAB.next();
        private final long key = key();

        @Actor
        public void first(II_Result result) {
            result.r1 = grantAt(0) + grantAt(1);
        }

        @Actor
        public void second(II_Result result) {
            result.r2 = grantAt(1) + grantAt(2);
        }

        private int grantAt(long millis) {
            NOW.set(Instant.ofEpochMilli(millis));
            return cap.tryIncrement(key, 3) ? 1 : 0;
        }
    }
}
