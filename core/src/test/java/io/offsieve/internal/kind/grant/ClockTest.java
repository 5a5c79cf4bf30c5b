package io.offsieve.internal.kind.grant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.CalendarWindow;
import io.offsieve.CapSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.FilterClock;
import io.offsieve.FrequencyCap;
import io.offsieve.internal.memory.Access;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wrong readings, real pauses, and whose time a filter runs on. */
class ClockTest {
    private static final long WINDOW = 300_000;
    private static final long HOUR = 3_600_000;
    private static final long START = 1_700_000_000_000L;
    private static final int IDS = 10_000;

    private final AtomicLong now = new AtomicLong(START);
    private final AtomicLong glitch = new AtomicLong();
    private final InstantSource clock = () -> Instant.ofEpochMilli(now.get() + glitch.getAndSet(0));
    private final DedupeSpec spec =
            DedupeSpec.of(IDS, 1e-9).withWindow(Duration.ofMillis(WINDOW)).withClock(clock);
    private final MemorySegment memory = InMemory.allocate(spec.plan().bytes());
    private Deduplicator seen = InMemory.create(spec, memory);

    private long winners(long from, long to) {
        return LongStream.range(from, to).filter(seen::addIfAbsent).count();
    }

    /** Windows of new ids at the capacity, each of which finds those of the last window but one gone. */
    private void assertExpiryGoesOn() {
        for (long first = 10 * IDS; first < 40 * IDS; first += IDS) {
            now.addAndGet(WINDOW + 1);
            assertThat(winners(first, first + IDS)).isEqualTo(IDS);
            assertThat(Checks.hits(seen, first - IDS, first, key -> key)).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {WINDOW / 2 + 1, HOUR, 1000 * HOUR})
    void aReadingAheadIsTakenBackEvenAfterReopening(long error) {
        winners(0, IDS / 2);
        now.addAndGet(WINDOW - 1000 + error);
        winners(-1000, 0);
        now.addAndGet(-error);
        seen = InMemory.open(spec, memory, Access.SHARED);
        assertThat(Checks.hits(seen, -1000, IDS / 2, key -> key)).isEqualTo(1000 + IDS / 2);
        assertThat(winners(-1000, IDS / 2)).isZero();
        now.addAndGet(WINDOW / 16 + 1000);
        assertThat(winners(0, IDS / 2)).isEqualTo(IDS / 2);
        assertExpiryGoesOn();
    }

    @ParameterizedTest
    @ValueSource(longs = {2000, WINDOW / 2})
    void aSmallErrorAheadIsTakenBackToo(long error) {
        winners(0, 100);
        now.addAndGet(WINDOW - 1000 + error);
        winners(-10, 0);
        now.addAndGet(-error);
        assertThat(winners(-10, 100)).isZero();
        now.addAndGet(WINDOW / 16 + 1000);
        assertThat(winners(0, 100)).isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(longs = {500, 5000, 60_000, WINDOW / 2})
    void eventsOutOfOrderShortenNoWindow(long disorder) {
        SplittableRandom random = new SplittableRandom(disorder);
        PriorityQueue<long[]> byTime = new PriorityQueue<>(Comparator.comparingLong(timeAndId -> timeAndId[0]));
        long latest = 0;
        for (long id = 0, front = START; id < 100_000; id++, front += random.nextInt(50) == 0 ? 3000 : 20) {
            now.set(front - random.nextLong(disorder));
            latest = Math.max(latest, now.get());
            assertThat(seen.addIfAbsent(id)).isTrue();
            byTime.add(new long[] {now.get(), id});
            while (byTime.element()[0] < latest - WINDOW) {
                byTime.remove();
            }
            now.set(latest);
            assertThat(seen.mightContain(byTime.element()[1]))
                    .as("the oldest live id at step %d", id)
                    .isTrue();
        }
    }

    @Test
    void veryLateEventsJustAfterAPauseLoseNothing() {
        winners(0, 1);
        for (long late : new long[] {2 * WINDOW, 2 * WINDOW - 1, 2 * WINDOW - 5000}) {
            now.set(START - late);
            winners(late, late + 1);
        }
        now.set(START + 1);
        assertThat(seen.addIfAbsent(0) || seen.addIfAbsent(2 * WINDOW)).isFalse();
    }

    @Test
    void aWholeBatchOnOneWrongReadingDoesNotStopExpiry() {
        now.addAndGet(HOUR);
        assertThat(winners(0, IDS)).isEqualTo(IDS);
        now.addAndGet(-HOUR);
        assertThat(winners(0, IDS)).isZero();
        assertExpiryGoesOn();
    }

    @Test
    void aLoneGlitchDoesNotEvenMisleadItsOwnCall() {
        winners(0, 10);
        glitch.set(HOUR);
        assertThat(seen.addIfAbsent(0)).isFalse();
        glitch.set(HOUR);
        assertThat(seen.mightContain(0)).isTrue();
    }

    @Test
    void aReadingInMicrosecondsIsRefusedAndChangesNothing() {
        winners(0, IDS);
        byte[] before = Checks.bytes(seen);
        glitch.set(999 * START);
        assertThatThrownBy(() -> seen.addIfAbsent(0)).hasMessageContaining("too large to be milliseconds");
        assertThat(Checks.bytes(seen)).isEqualTo(before);
    }

    @Test
    void aStaleReadingJustAfterARealPauseLosesNothing() {
        winners(0, 10);
        now.addAndGet(HOUR);
        assertThat(winners(0, 10)).as("expired at once").isEqualTo(10);
        now.addAndGet(-HOUR + WINDOW / 2);
        winners(10, 20);
        now.addAndGet(HOUR + WINDOW / 2);
        assertThat(winners(0, 20)).isZero();
    }

    @Test
    void ofTwoClocksThatTakeTurnsTheFasterOneWins() {
        winners(-10, 0);
        for (long id = 0; id < 3 * IDS; id++) {
            now.set(START + 30 * id + id % 2 * HOUR);
            assertThat(seen.addIfAbsent(id)).isTrue();
        }
        assertThat(winners(2 * IDS + 10, 3 * IDS)).isZero();
    }

    @Test
    void afterAClearEventTimeMayStartAgainEarlier() {
        for (long id = 0; id < 10; id++) {
            now.addAndGet(HOUR);
            seen.addIfAbsent(id);
        }
        seen.clear();
        now.set(START);
        assertExpiryGoesOn();
    }

    @Test
    void aFullFilterSaysSoIfItsTimeIsAheadOfTheClock() {
        assertThatThrownBy(() -> winners(0, 2 * IDS)).hasMessageEndingWith("sized for 10000 keys");
        now.addAndGet(HOUR);
        for (int second = 0; second < 3; second++) {
            now.addAndGet(1000);
            seen.addIfAbsent(0);
        }
        now.addAndGet(-HOUR);
        assertThatThrownBy(() -> winners(0, 2 * IDS)).hasMessageContaining("3600 s ahead of the clock");
    }

    @Test
    void aFullCapNamesTheGrantsThatItWasSizedFor() {
        FrequencyCap caps = InMemory.create(CapSpec.of(100, 1e-6, 10)
                .withWindow(Duration.ofHours(1))
                .withExpectedGrants(200)
                .withClock(clock));
        caps.growTo(200);
        assertThatThrownBy(() -> LongStream.range(0, IDS).forEach(caps::tryIncrement))
                .hasMessageEndingWith("sized for 200 keys and 400 grants");
    }

    @Test
    void aHandleWithoutTheClockKeepsToTheWritersTime() {
        winners(0, 100);
        Deduplicator follower = (Deduplicator) InMemory.open(InMemory.region(memory), Access.SHARED);
        assertThat(follower.clock()).isEqualTo(new FilterClock(FilterClock.Source.EVENT, Instant.ofEpochMilli(START)));
        Subject.addRange(follower, 100, 200);
        Checks.assertHolds(InMemory.copy(follower), 0, 200);
        Checks.assertHolds(InMemory.inPlace(Checks.bytes(follower)), 0, 200);
        assertThat(winners(0, 200)).isZero();
        now.addAndGet(WINDOW + 1);
        winners(200, 201);
        assertThat(Checks.hits(follower, 0, 201, key -> key)).isOne();
    }

    @Test
    void aWrongReadingOfTomorrowDoesNotEndToday() {
        seen = InMemory.create(spec.withWindow(CalendarWindow.days(ZoneOffset.UTC)));
        winners(0, IDS);
        now.addAndGet(24 * HOUR);
        winners(-1, 0);
        now.addAndGet(-24 * HOUR + 60_000);
        assertThat(winners(0, IDS)).isZero();
        now.addAndGet(12 * HOUR);
        assertThat(winners(0, IDS)).isEqualTo(IDS);
    }
}
