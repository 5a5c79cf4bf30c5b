package io.offsieve.internal.kind.grant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.CapSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.FilterClock;
import io.offsieve.FrequencyCap;
import io.offsieve.testing.Golden;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.Stepping;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The golden files of format 1, made writable. They hold the texts key-0 to key-299. */
class Format1Test {
    private static final Duration WINDOW = Duration.ofMinutes(5);

    private final AtomicLong now = new AtomicLong(1_800_000_000_000L);
    private final InstantSource clock = () -> Instant.ofEpochMilli(now.get());

    private Deduplicator dedupe() throws IOException {
        return InMemory.restore(DedupeSpec.of(300, 1e-9).withWindow(WINDOW).withClock(clock), Golden.file(1, "dedupe"));
    }

    @Test
    void aDeduplicatorGoesOnAndCanReleaseAndClear() throws IOException {
        Deduplicator seen = dedupe();
        assertThat(seen.clock().source()).isEqualTo(FilterClock.Source.UNRECORDED);
        assertThat(IntStream.range(0, 350)
                        .filter(i -> seen.addIfAbsent("key-" + i))
                        .count())
                .isEqualTo(50);
        now.addAndGet(WINDOW.toMillis() / 2);
        assertThat(seen.release("key-1")
                        && !seen.release("key-1")
                        && seen.addIfAbsent("key-1")
                        && !seen.addIfAbsent("key-1"))
                .isTrue();
        assertThatThrownBy(() -> seen.growTo(1000)).hasMessageContaining("format 1");
        seen.clear();
        assertThat(IntStream.range(0, 300).allMatch(i -> seen.addIfAbsent("key-" + i)))
                .isTrue();
    }

    @Test
    void aCapGoesOnAndCanRefundAndClear() throws IOException {
        FrequencyCap cap = InMemory.restore(CapSpec.of(300, 1e-6, 3), Golden.file(1, "cap"));
        assertThat(cap.computeStats().estimatedKeys()).isEqualTo(300);
        assertThat(!cap.tryIncrement("key-0")
                        && cap.refund("key-0")
                        && cap.tryIncrement("key-0")
                        && cap.tryIncrement("key-1"))
                .isTrue();
        assertThat(cap.count("key-1")).isEqualTo(2);
        cap.clear();
        assertThat(cap.count("key-1")).isZero();
    }

    @Test
    @ExtendWith(Stepping.class)
    void noWindowIsSlowWhenTheHintsWrap() throws IOException {
        Deduplicator seen = dedupe();
        for (long window = 0; window < 2200; window++) {
            long first = 64 * window;
            now.addAndGet(window == 0 ? 2 * WINDOW.toMillis() : 0);
            int accesses = Scheduler.countSteps(() -> {
                for (long id = first; id < first + 64; id++) {
                    now.addAndGet(WINDOW.toMillis() / 64);
                    seen.addIfAbsent(id);
                }
            });
            assertThat(accesses / 64).as("window %d", window).isLessThan(40);
        }
    }

    @Test
    @ExtendWith(Stepping.class)
    void racersHaveOneWinner() throws IOException {
        byte[] golden = Golden.file(1, "dedupe");
        Scheduler.forEachSeed(2000, seed -> raceAcrossAnExpiry(golden, seed));
    }

    private static void raceAcrossAnExpiry(byte[] golden, long seed) {
        ThreadLocal<Long> ownTime = ThreadLocal.withInitial(() -> 0L);
        Deduplicator seen = InMemory.restore(
                DedupeSpec.of(300, 1e-9)
                        .withWindow(WINDOW)
                        .withClock(() -> Instant.ofEpochMilli(1_800_000_000_000L + ownTime.get())),
                golden);
        AtomicInteger wins = new AtomicInteger();
        Scheduler.interleave(
                seed,
                IntStream.of(300_000, 300_000, 310_000)
                        .<Runnable>mapToObj(time -> () -> {
                            ownTime.set((long) time);
                            wins.addAndGet(seen.addIfAbsent(seed) ? 1 : 0);
                        })
                        .toArray(Runnable[]::new));
        assertThat(wins).hasValue(1);
    }
}
