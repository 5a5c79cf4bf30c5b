package io.offsieve.stress.grant;

import io.offsieve.CapSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.FrequencyCap;
import io.offsieve.stress.Slab;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZZ_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;
import org.openjdk.jcstress.infra.results.Z_Result;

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
        private static final Slab<Deduplicator> EXPIRING = new Slab<>(SPEC, seen -> {
            LongStream.range(0, 30).forEach(key -> winsAt(0, seen, key));
            LongStream.rangeClosed(1, 8).forEach(millis -> winsAt(millis, seen, 0));
        });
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

    /** The one actor frees slots before it asks, so the two may aim at different ones. */
    @JCStressTest
    @State
    public static class BesideReleases extends ExactlyOneWins {
        private static final Slab<Deduplicator> CROWDED =
                new Slab<>(SPEC, seen -> LongStream.range(0, 9).forEach(key -> winsAt(0, seen, key)));
        private static final long[] RESIDENTS = LongStream.range(0, 9).toArray();
        private final Deduplicator seen = CROWDED.next();

        @Actor
        public void asker(ZZ_Result result) {
            result.r1 = winsAt(0, seen, key);
        }

        @Actor
        public void releaser(ZZ_Result result) {
            NOW.set(Instant.EPOCH);
            seen.release(RESIDENTS[(int) (key % RESIDENTS.length)]);
            result.r2 = winsAt(0, seen, key);
        }
    }

    @JCStressTest
    @State
    public static class BesideGrowth extends ExactlyOneWins {
        // Two handles share nothing but the memory, as two processes do.
        private final MemorySegment memory = EMPTY.nextMemory();
        private final Deduplicator one = EMPTY.open(memory);
        private final Deduplicator other = EMPTY.open(memory);

        @Actor
        public void asker(ZZ_Result result) {
            // A few repeats of another key take as long as the growth does.
            for (long left = key % 16; left > 0; left--) {
                winsAt(0, one, 0);
            }
            result.r1 = winsAt(0, one, key);
        }

        @Actor
        public void grower(ZZ_Result result) {
            other.growTo(5);
            result.r2 = winsAt(0, other, key);
        }
    }

    @JCStressTest
    @Outcome(
            id = {"true, false, true", "false, true, true"},
            expect = Expect.ACCEPTABLE,
            desc = "One won after the clear.")
    @Outcome(id = "true, true, true", expect = Expect.ACCEPTABLE, desc = "One won before the clear, and one after it.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "Nobody won, or the key was not remembered exactly once.")
    @State
    public static class BesideAClear {
        private final Deduplicator seen = EMPTY.next();
        private final long key = key();

        @Actor
        public void asker(ZZZ_Result result) {
            result.r1 = winsAt(0, seen, key);
        }

        @Actor
        public void clearer(ZZZ_Result result) {
            seen.clear();
            result.r2 = winsAt(0, seen, key);
        }

        @Arbiter
        public void check(ZZZ_Result result) {
            result.r3 = !winsAt(0, seen, key) && seen.release(key) && !seen.mightContain(key);
        }
    }

    @JCStressTest
    @Outcome(id = "false", expect = Expect.ACCEPTABLE, desc = "The live key was refused.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "Another caller's wrong reading let it win again.")
    @State
    public static class BesideAWrongReading {
        private static final Slab<Deduplicator> HOLDING = new Slab<>(SPEC, seen -> winsAt(0, seen, 0));
        private final Deduplicator seen = HOLDING.next();

        @Actor
        public void wrong() {
            winsAt(3_600_000, seen, 1);
        }

        @Actor
        public void right(Z_Result result) {
            result.r1 = winsAt(1, seen, 0) || winsAt(2, seen, 0);
        }
    }

    @JCStressTest
    @Outcome(
            id = {"1, 1, 2", "0, 2, 2", "2, 0, 2"},
            expect = Expect.ACCEPTABLE,
            desc = "The tighter limit was reached.")
    @Outcome(expect = Expect.FORBIDDEN, desc = "A limit was passed, or the count is wrong.")
    @State
    public static class TwoLimitsBesideARefund {
        private static final Slab<FrequencyCap> SLAB = new Slab<>(
                CapSpec.of(2, 1e-6, 3)
                        .withWindow(WINDOW)
                        .andLimit(2, WINDOW.multipliedBy(2))
                        .withClock(NOW::get),
                cap -> grantAt(0, cap));
        private final FrequencyCap cap = SLAB.next();

        private static int grantAt(long millis, FrequencyCap cap) {
            NOW.set(Instant.ofEpochMilli(millis));
            return cap.tryIncrement(0) ? 1 : 0;
        }

        @Actor
        public void asker(III_Result result) {
            result.r1 = grantAt(0, cap) + grantAt(1, cap);
        }

        @Actor
        public void refunder(III_Result result) {
            NOW.set(Instant.ofEpochMilli(1));
            cap.refund(0);
            result.r2 = grantAt(1, cap) + grantAt(1, cap);
        }

        @Arbiter
        public void check(III_Result result) {
            result.r3 = cap.count(0);
        }
    }
}
