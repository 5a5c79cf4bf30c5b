package io.offsieve.internal.kind.grant;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.CapSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.FrequencyCap;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.SteppingLoader;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(200)
class GrantInterleavingTest {
    private static final ThreadLocal<Long> NOW = new ThreadLocal<>();

    private static final InstantSource CLOCK = () -> Instant.ofEpochMilli(NOW.get());

    private static final Duration WINDOW = Duration.ofMillis(8);

    private static final DedupeSpec DEDUPE =
            DedupeSpec.of(8, 1e-6).withWindow(WINDOW).withClock(CLOCK);

    private static final CapSpec CAP = CapSpec.of(4, 1e-6, 2).withWindow(WINDOW).withClock(CLOCK);

    /** Older keys expire at times 9, 10 and 11, so that actors at 8 to 11 disagree on which slots are free. */
    private static int grantsAmongThree(long seed, int triesEach, LongPredicate grant) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = 0; i < 60; i++) {
            NOW.set(i / 20L);
            assertThat(grant.test(random.nextLong())).isTrue();
        }
        AtomicInteger grants = new AtomicInteger();
        Scheduler.interleave(
                seed,
                random.longs(3, 8, 12)
                        .<Runnable>mapToObj(time -> () -> {
                            NOW.set(time);
                            IntStream.range(0, triesEach).forEach(_ -> grants.addAndGet(grant.test(seed) ? 1 : 0));
                        })
                        .toArray(Runnable[]::new));
        NOW.set(12L);
        return grants.get();
    }

    static void oneWinnerAmongThree(long seed) {
        Deduplicator seen = InMemory.create(DEDUPE);
        assertThat(grantsAmongThree(seed, 1, seen::addIfAbsent)).isOne();
        assertThat(seen.mightContain(seed)).isTrue();
    }

    static void theCapHoldsAmongThree(long seed) {
        FrequencyCap cap = InMemory.create(CAP);
        assertThat(grantsAmongThree(seed, 2, key -> cap.tryIncrement(key, 2))).isEqualTo(2);
        assertThat(cap.count(seed)).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"oneWinnerAmongThree,12000", "theCapHoldsAmongThree,8000"})
    void holdsInEverySchedule(String scenario, int seeds) {
        SteppingLoader.callWithSeeds(GrantInterleavingTest.class, scenario, seeds);
    }
}
