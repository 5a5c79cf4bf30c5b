package io.offsieve.internal.kind.quotient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.offsieve.QuotientFilter;
import io.offsieve.QuotientSpec;
import io.offsieve.internal.format.Control;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.memory.Region;
import io.offsieve.internal.memory.Words;
import io.offsieve.internal.registry.Specs;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Recording;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.Stepping;
import io.offsieve.testing.Subject;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Stepping.class)
@Timeout(200)
class QuotientInterleavingTest {
    @Test
    void aReaderIsExactBesideAWriterStalledAtAnyStep() {
        Scheduler.forEachSeed(24, seed -> {
            // The larger table is so crowded that its runs reach several blocks past a change.
            int keys = seed % 8 < 6 ? 150 : 600;
            QuotientFilter original =
                    InMemory.create(QuotientSpec.of(keys * 2L / 3, 1e-9).withSeed(seed));
            Subject.addRange(original, 0, keys);
            Subject.addRange(original, 0, 10);
            // By turns a new key, a first repeat, a later repeat, and removals of both sorts.
            long key = new long[] {keys, 10, 0, 10, 0}[(int) (seed % 5)];
            boolean stalled = true;
            for (int step = 0; stalled; step += 1 + step / 40) {
                QuotientFilter filter = (QuotientFilter) InMemory.copy(original);
                stalled = Scheduler.interrupt(
                        step, seed % 5 < 3 ? () -> filter.add(key) : () -> filter.remove(key), () -> {
                            for (long other = -40; other < keys; other += 1 + keys / 200) {
                                assertThat(filter.count(other))
                                        .isCloseTo(other < 0 ? 0 : other < 10 ? 2 : 1, within(other == key ? 1L : 0L));
                            }
                        });
            }
        });
    }

    /** A crowded filter whose first ten keys were added twice, and a recording of one change to it. */
    private static final class Change {
        final int keys;
        final long key;
        final QuotientSpec spec;
        final MemorySegment memory;
        final Recording recording;

        Change(long seed, int keys) {
            this.keys = keys;
            // By turns a new key, a first repeat, a later repeat, and removals of both sorts.
            this.key = new long[] {keys, 10, 0, 10, 0}[(int) (seed % 5)];
            this.spec = QuotientSpec.of(keys * 2L / 3, 1e-6).withSeed(seed);
            this.memory = InMemory.allocate(spec.plan().bytes());
            QuotientFilter filter = InMemory.create(spec, memory);
            Subject.addRange(filter, 0, keys);
            Subject.addRange(filter, 0, 10);
            this.recording = new Recording(memory, seed % 5 < 3 ? () -> filter.add(key) : () -> filter.remove(key));
        }

        void assertCount(QuotientFilter filter, long other) {
            long expected = other >= keys ? 0 : other < 10 ? 2 : 1;
            assertThat(filter.count(other)).isCloseTo(expected, within(other == key ? 1L : 0L));
        }

        void assertCounts(QuotientFilter filter) {
            LongStream.range(0, keys + 5).forEach(other -> assertCount(filter, other));
        }

        boolean isUnfinished() {
            return memory.get(ValueLayout.JAVA_LONG, Header.FIXED_BYTES + QuotientLayout.JOURNAL_AT) != 0;
        }
    }

    @Test
    void aReaderIsExactWhileAStalledWriterGoesOn() {
        Scheduler.forEachSeed(20, seed -> {
            Change change = new Change(seed, 150);
            QuotientFilter reader = InMemory.open(change.spec, change.memory, Access.READ_ONLY);
            change.recording.replayUnder(seed, 600, run -> change.assertCount(reader, run % 155));
        });
    }

    @Test
    void aWriterThatOpensTheFilterFinishesTheChangeOfADeadOne() {
        Scheduler.forEachSeed(30, seed -> {
            Change change = new Change(seed, 150);
            change.recording.forEachKill(seed, () -> {
                QuotientFilter heir = InMemory.openHeir(change.spec, change.memory, 1);
                assertThat(change.isUnfinished()).isFalse();
                // An odd version would send every later reader the slow way.
                assertThat(QuotientLayout.plan(Specs.request(change.spec))
                                .versions()
                                .allEven(new Words(change.memory.asSlice(Header.FIXED_BYTES), Access.READ_ONLY)))
                        .isTrue();
                change.assertCounts(heir);
            });
        });
    }

    @Test
    void aWaitingWriterTakesOverFromADeadOne() {
        Scheduler.forEachSeed(5, seed -> {
            Change change = new Change(seed, 150);
            QuotientFilter heir = InMemory.openHeir(change.spec, change.memory, 1);
            change.recording.forEachKill(seed, () -> {
                heir.add(-1);
                assertThat(heir.count(-1)).isOne();
                change.assertCounts(heir);
            });
        });
    }

    @Test
    void aWriterKilledWhileItTakesOverLeavesTheChangeToTheNext() {
        Scheduler.forEachSeed(30, seed -> {
            Change change = new Change(seed, 150);
            change.recording.kill(new SplittableRandom(seed));
            if (change.isUnfinished()) {
                new Recording(change.memory, () -> InMemory.openHeir(change.spec, change.memory, 1))
                        .forEachKill(seed, () -> change.assertCounts(InMemory.openHeir(change.spec, change.memory, 2)));
            }
        });
    }

    @Test
    void ofTwoWritersThatFindADeadOneOnlyOneTakesOver() {
        Scheduler.forEachSeed(100, seed -> {
            Change change = new Change(seed, 150);
            change.recording.kill(new SplittableRandom(seed));
            Runnable heir =
                    () -> InMemory.openHeir(change.spec, change.memory, 1).add(-1);
            Scheduler.interleave(seed, heir, heir);
            QuotientFilter reader = InMemory.open(change.spec, change.memory, Access.READ_ONLY);
            assertThat(reader.count(-1)).isEqualTo(2);
            change.assertCounts(reader);
        });
    }

    @Test
    void aStalledHeirLeavesTheLockToOneThatWasQuicker() {
        long dead = Region.UNTRACKED;
        long quicker = dead + 1;
        Change change = new Change(0, 150);
        Words control = new Words(change.memory, Access.SHARED);
        Scheduler.forEachStep(step -> {
            change.recording.kill(new SplittableRandom(0));
            assertThat(change.isUnfinished()).isTrue();
            AtomicBoolean overtaken = new AtomicBoolean();
            Scheduler.interrupt(
                    step,
                    () -> InMemory.openHeir(change.spec, change.memory, 1),
                    () -> overtaken.set(control.replace(Control.WRITER_LOCK, dead, quicker)));
            assertThat(control.get(Control.WRITER_LOCK)).isEqualTo(overtaken.get() ? quicker : 0);
            return overtaken.get();
        });
    }

    @Test
    void nobodyTakesOverFromAWriterThatIsOnlyPaused() {
        Change change = new Change(0, 150);
        change.recording.forEachKill(0, () -> {
            byte[] before = change.memory.toArray(ValueLayout.JAVA_BYTE);
            InMemory.open(change.spec, change.memory, Access.SHARED).close();
            assertThat(change.memory.toArray(ValueLayout.JAVA_BYTE)).isEqualTo(before);
        });
    }

    @Test
    void writersTakeTurns() {
        Scheduler.forEachSeed(100, seed -> {
            QuotientFilter filter = InMemory.create(QuotientSpec.of(10, 1e-6).withSeed(seed));
            Runnable writer = () -> Subject.addRange(filter, 0, 3);
            Scheduler.interleave(seed, writer, writer, writer);
            assertThat(LongStream.range(0, 3).map(filter::count)).containsOnly(3L);
        });
    }

    /** A version covers 4,096 slots. These keys crowd around the end of the first such stretch. */
    @Test
    void aShiftWarnsTheReadersOfEveryStripeThatItReaches() {
        QuotientSpec spec = QuotientSpec.of(5000, 1e-4);
        long[] keys = keysAtHomeIn(spec, 4087, 4106).limit(60).toArray();
        MemorySegment memory = InMemory.allocate(spec.plan().bytes());
        QuotientFilter filter = InMemory.create(spec, memory);
        filter.addAll(keys, 0, 50);
        new Recording(memory, () -> filter.addAll(keys, 50, 10))
                .replayUnder(
                        0, 1500, run -> assertThat(filter.count(keys[run % 50])).isOne());
    }

    /** All keys are at home in the first block, so the last runs lie many blocks past a change to the first. */
    @Test
    void aReaderOfAStalledChangeFindsARunFarPastIt() {
        QuotientSpec spec = QuotientSpec.of(1000, 1e-6);
        long[] keys = keysAtHomeIn(spec, 1, 64).limit(700).toArray();
        long first = keysAtHomeIn(spec, 0, 1).findFirst().orElseThrow();
        MemorySegment memory = InMemory.allocate(spec.plan().bytes());
        QuotientFilter filter = InMemory.create(spec, memory);
        filter.addAll(keys, 0, keys.length);
        filter.addAll(new long[] {first, first}, 0, 2);
        new Recording(memory, () -> filter.add(first))
                .forEachKill(
                        0,
                        () -> assertThat(LongStream.of(keys).limit(50).map(filter::count))
                                .containsOnly(1L));
    }

    private static LongStream keysAtHomeIn(QuotientSpec spec, long fromSlot, long toSlot) {
        long quotients = QuotientLayout.plan(Specs.request(spec)).quotients();
        return LongStream.iterate(0, key -> key + 1).filter(key -> {
            long home = Mix.scale(Mix.hash(key, Mix.next(0)), quotients);
            return home >= fromSlot && home < toSlot;
        });
    }
}
