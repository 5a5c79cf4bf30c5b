package io.offsieve.internal.kind.grant;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.CapSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.FrequencyCap;
import io.offsieve.internal.memory.Access;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.Stepping;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Stepping.class)
@Timeout(200)
class GrantInterleavingTest {
    private static final ThreadLocal<Long> NOW = new ThreadLocal<>();

    private static final InstantSource CLOCK = () -> Instant.ofEpochMilli(NOW.get());

    private static final Duration WINDOW = Duration.ofMillis(8);

    private static final DedupeSpec DEDUPE =
            DedupeSpec.of(8, 1e-6).withWindow(WINDOW).withClock(CLOCK);

    private static final CapSpec CAP = CapSpec.of(2, 1e-6, 3)
            .withWindow(WINDOW)
            .andLimit(2, WINDOW.multipliedBy(2))
            .withClock(CLOCK);

    private static Runnable at(long time, Runnable action) {
        return () -> {
            NOW.set(time);
            action.run();
        };
    }

    /** Nearly fills the table with keys that expire at times 9, 10 and 11, so that actors disagree on which slots are free. */
    private static long[] crowd(long seed, LongPredicate grant) {
        long[] keys = new SplittableRandom(seed).longs(38).toArray();
        for (int i = 0; i < keys.length; i++) {
            NOW.set(i / 13L);
            assertThat(grant.test(keys[i])).isTrue();
        }
        for (long time = 3; time <= 8; time++) {
            NOW.set(time);
            boolean _ = grant.test(keys[0]);
        }
        return keys;
    }

    /** Three actors, at times from 8 to 11, ask for one key beside any other actors. */
    private static int grantsAmongThree(long seed, int triesEach, LongPredicate grant, Runnable... others) {
        AtomicInteger grants = new AtomicInteger();
        Stream<Runnable> askers = new SplittableRandom(seed)
                .longs(3, 8, 9 + seed % 4)
                .mapToObj(time -> at(
                        time,
                        () -> IntStream.range(0, triesEach).forEach(_ -> grants.addAndGet(grant.test(seed) ? 1 : 0))));
        Scheduler.interleave(
                seed,
                Stream.concat(askers, Stream.of(others).map(other -> at(8, other)))
                        .toArray(Runnable[]::new));
        NOW.set(12L);
        return grants.get();
    }

    @Test
    void oneWinnerWhileOtherKeysExpireAndAreReleased() {
        Scheduler.forEachSeed(3000, seed -> {
            Deduplicator seen = InMemory.create(DEDUPE);
            long[] others = crowd(seed, seen::addIfAbsent);
            assertThat(grantsAmongThree(
                            seed,
                            1,
                            seen::addIfAbsent,
                            () -> LongStream.of(others).limit(4).forEach(seen::release)))
                    .isOne();
            assertThat(seen.release(seed) && !seen.mightContain(seed)).isTrue();
        });
    }

    @Test
    void oneWinnerWhileTheFilterGrows() {
        Scheduler.forEachSeed(1500, seed -> {
            MemorySegment memory = InMemory.allocate(1 << 13);
            Deduplicator seen = InMemory.create(DEDUPE, memory);
            crowd(seed, seen::addIfAbsent);
            // Each actor has a handle of its own, as a process would.
            Iterator<Deduplicator> handles = Stream.generate(() -> InMemory.open(DEDUPE, memory, Access.SHARED))
                    .limit(3)
                    .toList()
                    .iterator();
            LongPredicate ask = key -> {
                Deduplicator own = handles.next();
                own.growTo(key % 2 == 0 ? 9 : 1);
                return own.addIfAbsent(key);
            };
            assertThat(grantsAmongThree(seed, 1, ask, () -> seen.growTo(10))).isOne();
            assertThat(seen.release(seed) && !seen.mightContain(seed)).isTrue();
        });
    }

    @Test
    void aReleasedKeyHasOneWinnerAgain() {
        Scheduler.forEachSeed(3000, seed -> {
            Deduplicator seen = InMemory.create(DEDUPE);
            long[] others = crowd(seed, seen::addIfAbsent);
            AtomicInteger released = new AtomicInteger();
            LongPredicate winAndRelease = key -> {
                boolean won = seen.addIfAbsent(key);
                if (won && released.compareAndSet(0, 1)) {
                    assertThat(seen.release(key)).isTrue();
                }
                return won;
            };
            int wins = grantsAmongThree(
                    seed, 2, winAndRelease, () -> LongStream.of(others).limit(4).forEach(seen::release));
            assertThat(wins + (seen.addIfAbsent(seed) ? 1 : 0)).isEqualTo(2);
        });
    }

    @Test
    void aClearLetsOneMoreWinAtMost() {
        Scheduler.forEachSeed(1500, seed -> {
            Deduplicator seen = InMemory.create(DEDUPE);
            long[] others = crowd(seed, seen::addIfAbsent);
            AtomicBoolean wonAfterwards = new AtomicBoolean();
            int wins = grantsAmongThree(seed, 1, seen::addIfAbsent, () -> {
                seen.clear();
                wonAfterwards.set(seen.addIfAbsent(seed));
            });
            assertThat(wins + (wonAfterwards.get() ? 1 : 0)).isBetween(1, 2);
            assertThat(seen.release(seed) && !seen.mightContain(seed)).isTrue();
            assertThat(LongStream.of(others).skip(1).noneMatch(seen::mightContain))
                    .isTrue();
        });
    }

    @Test
    void bothLimitsHoldBesideRefunds() {
        Scheduler.forEachSeed(3000, seed -> {
            FrequencyCap cap = InMemory.create(CAP);
            long[] others = crowd(seed, cap::tryIncrement);
            NOW.set(8L);
            cap.tryIncrement(seed);
            int grants = grantsAmongThree(seed, 2, cap::tryIncrement, () -> {
                assertThat(cap.refund(others[20]) && cap.refund(seed) && cap.refund(others[30]))
                        .isTrue();
            });
            assertThat(cap.count(seed)).isEqualTo(grants).isBetween(1, 2);
            assertThat(cap.tryIncrement(seed)).isEqualTo(grants == 1);
        });
    }

    /** The refund begins a new epoch, so a call that is stalled across it must withdraw its grant and start over. */
    @Test
    void aRefundMayTakeAGrantThatIsAboutToBeWithdrawn() {
        Scheduler.forEachSeed(4, seed -> {
            Scheduler.forEachStep(step -> {
                FrequencyCap cap = InMemory.create(CAP);
                NOW.set(0L);
                cap.tryIncrement(seed);
                NOW.set(1L);
                AtomicBoolean granted = new AtomicBoolean();
                boolean stalled = Scheduler.interrupt(step, () -> granted.set(cap.tryIncrement(seed)), () -> {
                    NOW.set(2L);
                    assertThat(cap.refund(seed)).isTrue();
                });
                assertThat(granted).isTrue();
                assertThat(cap.count(seed)).isEqualTo(stalled ? 1 : 2);
                return stalled;
            });
        });
    }

    @Test
    void aWrongReadingMisleadsNoOtherCaller() {
        Scheduler.forEachSeed(1000, seed -> {
            Deduplicator seen =
                    InMemory.create(DedupeSpec.of(200, 1e-6).withWindow(WINDOW).withClock(CLOCK));
            long[] others = crowd(seed, seen::addIfAbsent);
            Runnable repeat = at(
                    8,
                    () -> assertThat(LongStream.of(others).limit(3).noneMatch(seen::addIfAbsent))
                            .isTrue());
            Scheduler.interleave(seed, repeat, repeat, at(1_000_000, () -> seen.addIfAbsent(seed)));
            NOW.set(8L);
            assertThat(LongStream.of(others).noneMatch(seen::addIfAbsent)).isTrue();
        });
    }

    /** A call that is stalled looks to the others as one that was killed. It may then go on, and must still harm none. */
    @Test
    void aCallThatStallsAtAnyStepHarmsNoOtherKey() {
        Scheduler.forEachSeed(24, seed -> {
            Scheduler.forEachStep(step -> {
                MemorySegment memory = InMemory.allocate(1 << 13);
                Deduplicator victim = InMemory.create(DEDUPE, memory);
                Deduplicator seen = InMemory.open(DEDUPE, memory, Access.SHARED);
                long[] others = crowd(seed, seen::addIfAbsent);
                Runnable[] calls = {
                    () -> victim.addIfAbsent(seed), () -> victim.release(others[37]), () -> victim.growTo(10)
                };
                Runnable noneWinsAgain = () -> assertThat(
                                LongStream.concat(LongStream.of(others).skip(13).limit(24), LongStream.range(-4, 0))
                                        .noneMatch(seen::addIfAbsent))
                        .isTrue();
                NOW.set(9L);
                boolean stalled = Scheduler.interrupt(step, calls[(int) (seed % 3)], () -> {
                    seen.growTo(seed % 2 == 0 ? 9 : 1);
                    assertThat(LongStream.range(-4, 0).allMatch(seen::addIfAbsent))
                            .isTrue();
                    noneWinsAgain.run();
                });
                if (stalled) {
                    noneWinsAgain.run();
                }
                return stalled;
            });
        });
    }
}
