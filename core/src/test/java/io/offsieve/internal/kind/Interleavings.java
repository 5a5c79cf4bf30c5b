package io.offsieve.internal.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.offsieve.CuckooFilter;
import io.offsieve.CuckooSpec;
import io.offsieve.MutableFilter;
import io.offsieve.QuotientFilter;
import io.offsieve.QuotientSpec;
import io.offsieve.RemovableFilter;
import io.offsieve.ScalableSpec;
import io.offsieve.SizedSpec;
import io.offsieve.internal.memory.Access;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.Subject;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The scenarios of {@link InterleavingTest}. */
final class Interleavings {
    private static final CuckooSpec CUCKOO = CuckooSpec.of(8, 0.001);

    private Interleavings() {}

    static void cuckooKeysSurviveMovesAndLeaveNothingBehind(long seed) {
        CuckooFilter filter = InMemory.create(CUCKOO);
        SplittableRandom random = new SplittableRandom(seed);
        long[] resident = random.longs(36).filter(filter::tryAdd).toArray();
        // Three actors add and remove new keys and repeats of two resident ones, and look for all the others.
        Scheduler.interleave(
                seed,
                random.longs(3)
                        .<Runnable>mapToObj(own -> () -> {
                            long[] added = LongStream.of(own, resident[0], resident[(int) (own & 1)])
                                    .filter(filter::tryAdd)
                                    .toArray();
                            assertThat(LongStream.of(resident).limit(6).allMatch(filter::mightContain))
                                    .isTrue();
                            assertThat(LongStream.of(added).allMatch(filter::remove))
                                    .isTrue();
                        })
                        .toArray(Runnable[]::new));
        assertThat(LongStream.of(resident).allMatch(filter::remove)).isTrue();
        assertThat(filter.computeStats().fill()).isZero();
    }

    static void aQuotientReaderIsExactBesideAWriterStalledAtAnyStep(long seed) {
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
            stalled = Scheduler.interrupt(step, seed % 5 < 3 ? () -> filter.add(key) : () -> filter.remove(key), () -> {
                for (long other = -40; other < keys; other += 1 + keys / 200) {
                    assertThat(filter.count(other))
                            .isCloseTo(other < 0 ? 0 : other < 10 ? 2 : 1, within(other == key ? 1L : 0L));
                }
            });
        }
    }

    /** One grower stalls at each step in turn, while another publishes the stage and adds keys to it. */
    static void growersThatClearUsedMemoryEraseNoKey(long seed) {
        boolean stalled = true;
        for (int step = 0; stalled; step++) {
            // The memory held the racer's very keys before, so a word that is added to can read as it did then.
            ScalableSpec spec = ScalableSpec.of(2, 1e-6).withSeed(seed);
            ByteBuffer memory = ByteBuffer.allocateDirect(4096);
            LongStream.of(0, 1, 3, 4, 5, 6, 7, 8).forEach(InMemory.create(spec, MemorySegment.ofBuffer(memory))::add);
            MutableFilter stalling = InMemory.create(spec, MemorySegment.ofBuffer(memory.putLong(0, 0)));
            MutableFilter racing =
                    InMemory.open(ScalableSpec.of(2, 1e-6), MemorySegment.ofBuffer(memory), Access.SHARED);
            Subject.addRange(stalling, 0, 2);
            stalled = Scheduler.interrupt(step, () -> stalling.add(2), () -> Subject.addRange(racing, 3, 9));
            Checks.assertHolds(stalling, 0, stalled ? 9 : 3);
        }
    }

    static void aCuckooReaderOutlastsAnyMove(long seed) {
        readerOutlastsWriter(CUCKOO, 36, seed);
    }

    static void aQuotientReaderOutlastsAnyShift(long seed) {
        readerOutlastsWriter(QuotientSpec.of(100, 0.001), 100, seed);
    }

    /** Whole writes between any two steps of a look-up, for every resident key. */
    private static void readerOutlastsWriter(SizedSpec<?, ? extends RemovableFilter> spec, int keys, long seed) {
        RemovableFilter filter = InMemory.create(spec);
        SplittableRandom random = new SplittableRandom(seed);
        long[] resident = random.longs(keys).toArray();
        filter.addAll(resident, 0, keys);
        ArrayDeque<Long> passing = new ArrayDeque<>();
        Runnable write = () -> {
            if (passing.size() > random.nextInt(3)) {
                filter.remove(passing.remove());
            }
            long key = random.nextLong();
            if (filter instanceof CuckooFilter cuckoo ? cuckoo.tryAdd(key) : ((QuotientFilter) filter).tryAdd(key)) {
                passing.add(key);
            }
        };
        for (int i = 0; i < keys; i++) {
            int index = i;
            for (int step = 0;
                    Scheduler.interrupt(
                            step,
                            () -> assertThat(filter.mightContain(resident[index]))
                                    .isTrue(),
                            write);
                    step++) {
                Scheduler.interrupt(
                        step + 8 * (filter instanceof CuckooFilter ? 1 : 4),
                        () -> assertThat(filter.select(resident, index, 1, new int[1]))
                                .isOne(),
                        write);
            }
        }
    }

    static void aWriterKilledAtAnyStepHarmsNothing(long seed) {
        for (Subject kind : List.of(Subject.COUNTING, Subject.CUCKOO, Subject.QUOTIENT)) {
            RemovableFilter original =
                    (RemovableFilter) InMemory.create(kind.spec(250, 0.001).withSeed(seed));
            Subject.addRange(original, 0, 249);
            // By turns a new key, a repeat, and a removal.
            long key = seed % 3 == 0 ? 249 : 248;
            boolean killed = true;
            for (int step = 0; killed; step++) {
                RemovableFilter filter = (RemovableFilter) InMemory.copy(original);
                killed = Scheduler.interrupt(
                        step, seed % 3 == 2 ? () -> filter.remove(key) : () -> filter.add(key), () -> {
                            throw new Scheduler.Killed();
                        });
                Checks.assertHolds(InMemory.inPlace(Checks.bytes(filter)), 0, 248);
                filter.add(-1);
                Checks.assertHolds(filter, -1, 248);
                assertThat(filter.removeAll(LongStream.range(-1, 248).toArray(), 0, 249))
                        .isEqualTo(249);
                assertThat(filter.computeStats().estimatedKeys()).isLessThanOrEqualTo(3);
            }
        }
    }
}
