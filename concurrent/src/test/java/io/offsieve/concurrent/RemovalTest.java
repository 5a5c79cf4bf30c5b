package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.BloomFilter;
import io.offsieve.CountingBloomFilter;
import io.offsieve.CuckooFilter;
import io.offsieve.Keys;
import io.offsieve.MembershipFilter;
import io.offsieve.QuotientFilter;
import io.offsieve.QuotientSpec;
import io.offsieve.RemovableFilter;
import io.offsieve.offheap.OffHeap;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class RemovalTest {
    private static final List<Subject> KINDS = List.of(Subject.COUNTING, Subject.CUCKOO, Subject.QUOTIENT);

    static List<Subject> kinds() {
        return KINDS;
    }

    private static RemovableFilter create(Subject kind, long keys, double rate) {
        return (RemovableFilter) Filters.create(kind.spec(keys, rate), OffHeap.memory());
    }

    private static boolean tryAdd(RemovableFilter filter, long key) {
        return switch (filter) {
            case CuckooFilter cuckoo -> cuckoo.tryAdd(key);
            case QuotientFilter quotient -> quotient.tryAdd(key);
            default -> {
                filter.add(key);
                yield true;
            }
        };
    }

    @Property(seed = "5", tries = 300)
    void noMixOfAddsAndRemovesLosesALiveKey(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 700) int capacity,
            @ForAll @IntRange(min = 1, max = 28) int bits) {
        for (Subject kind : KINDS) {
            SplittableRandom random = new SplittableRandom(seed);
            long[] counts = new long[1 + random.nextInt(2 * capacity)];
            double addShare = random.nextDouble(0.4, 0.8);
            try (RemovableFilter filter = create(kind, capacity, Math.scalb(1.0, -bits))) {
                for (int step = 1; step <= 8 * capacity; step++) {
                    int key = random.nextInt(1 + random.nextInt(counts.length));
                    if (random.nextDouble() < addShare) {
                        counts[key] += tryAdd(filter, key) ? 1 : 0;
                    } else if (counts[key] > 0) {
                        assertThat(filter.remove(key)).isTrue();
                        counts[key]--;
                    }
                    for (int live = 0; step % capacity == 0 && live < counts.length; live++) {
                        assertAtLeast(filter, live, counts[live], bits > 25);
                    }
                }
            }
        }
    }

    private static void assertAtLeast(RemovableFilter filter, long key, long count, boolean exact) {
        assertThat(count == 0 || filter.mightContain(key)).isTrue();
        if (filter instanceof QuotientFilter quotient) {
            assertThat(quotient.count(key)).isBetween(count, exact ? count : Long.MAX_VALUE);
        } else if (filter instanceof CountingBloomFilter counting) {
            assertThat((long) counting.estimateCount(key)).isBetween(Math.min(15, count), 15L);
        }
    }

    @ParameterizedTest
    @CsvSource({"CUCKOO,100003", "CUCKOO,177777", "QUOTIENT,100003", "QUOTIENT,177777"})
    void aFullFilterRefusesWithoutHarmEvenToAConcurrentReader(Subject kind, int keys) throws Exception {
        assertThat(kind.spec(keys, 0.001).plan().bitsPerKey()).isLessThanOrEqualTo(14);
        try (RemovableFilter filter = (RemovableFilter) kind.filled(keys, 0.001, OffHeap.memory())) {
            List<Long> accepted = new ArrayList<>();
            AtomicBoolean writing = new AtomicBoolean(true);
            Checks.inParallel(2, thread -> {
                for (long key = keys, refused = 0; thread == 0 && refused <= 1000; key++) {
                    if (tryAdd(filter, key)) {
                        accepted.add(key);
                    } else {
                        refused++;
                    }
                }
                writing.compareAndSet(thread == 0, false);
                while (writing.get()) {
                    Checks.assertHolds(filter, 0, keys);
                    assertThat(Checks.hits(filter, 0, keys, key -> key)).isEqualTo(keys);
                }
            });
            Checks.assertHolds(filter, 0, keys);
            assertThat(accepted).allMatch(filter::mightContain);
            assertThat(filter.computeStats().fill()).isGreaterThan(0.97);
            assertThat(filter.computeStats().saturated()).isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void everyWidthKeepsTheOddKeysWhenTheEvenOnesGo(Subject kind) {
        for (double rate = 0.5; rate > 1e-9; rate /= 2) {
            try (RemovableFilter filter = (RemovableFilter) kind.filled(10_000, rate, OffHeap.memory())) {
                long[] evens = LongStream.range(0, 5000).map(i -> 2 * i).toArray();
                assertThat(filter.removeAll(evens, 0, 5000)).isEqualTo(5000);
                assertThat(Checks.hits(filter, 0, 5000, i -> 2 * i + 1)).isEqualTo(5000);
                Checks.assertRate(Checks.hits(filter, 0, 5000, i -> 2 * i), 5000, rate, "removed keys at " + rate);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aCounterThatOverflowsLosesNoKey(Subject kind) {
        for (int times : new int[] {16, 17, 300, 5000}) {
            try (RemovableFilter filter = create(kind, 120, 0.01)) {
                Subject.addRange(filter, 0, 100);
                IntStream.range(0, times).forEach(_ -> filter.add("A"));
                IntStream.range(1, times).forEach(_ -> filter.remove("A"));
                assertThat(filter.mightContain("A")).isTrue();
                Checks.assertHolds(filter, 0, 100);
                byte[] before = Checks.bytes(filter);
                assertThat(LongStream.range(-500, 0)
                                .filter(key -> !filter.mightContain(key))
                                .filter(filter::remove))
                        .isEmpty();
                assertThat(Checks.bytes(filter)).isEqualTo(before);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void anyMixOfRepeatsFitsWithinTheCapacityAndLeavesNothingBehind(Subject kind) {
        int capacity = 10_000;
        for (double rate : new double[] {0.1, 0.03, 1e-2, 1e-3, 1e-4, 3e-6, 1e-7, 1e-9}) {
            try (RemovableFilter filter = create(kind, capacity, rate)) {
                for (int times : new int[] {2, 3, 5, 9, 20, 300, 5000}) {
                    for (int repeated : new int[] {capacity / 4, capacity / 2, capacity}) {
                        long[] keys = LongStream.range(0, capacity)
                                .map(i -> i < repeated ? i / times : i)
                                .toArray();
                        filter.addAll(keys, 0, capacity);
                        assertThat(filter.removeAll(keys, 0, capacity)).isEqualTo(capacity);
                        assertThat(filter.computeStats().fill())
                                .as("%d times at %g", times, rate)
                                .isZero();
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void muchRepeatedKeysTakeLittleRoomAndDoNotSpoilTheRate(Subject kind) {
        try (RemovableFilter filter = create(kind, 100_000, 0.01)) {
            Subject.addRange(filter, 100, 99_000);
            for (long first : new long[] {0, 20, 40, 60, 80}) {
                long[] hot =
                        LongStream.range(0, 100_000).map(i -> first + i % 20).toArray();
                filter.addAll(hot, 0, hot.length);
                assertThat(filter.removeAll(hot, 0, hot.length)).isEqualTo(hot.length);
            }
            Checks.assertHolds(filter, 100, 99_000);
            assertThat(Checks.hits(filter, 0, 100, key -> key))
                    .as("removed keys that stay")
                    .isLessThan(10);
            Checks.assertRate(Checks.hits(filter, -1_000_000, 0, key -> key), 1_000_000, 0.01, "after the repeats");
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-2, 1e-3})
    void aCuckooFilterThatWasOverfilledAndEmptiedChurnsWithoutEnd(double rate) {
        int keys = 20_000;
        try (RemovableFilter filter = create(Subject.CUCKOO, keys, rate)) {
            long[] accepted = LongStream.iterate(-1, key -> key - 1)
                    .takeWhile(key -> tryAdd(filter, key))
                    .toArray();
            assertThat(filter.removeAll(accepted, 0, accepted.length)).isGreaterThan(keys);
            assertThat(filter.computeStats().fill()).isZero();
            for (long key = 0; key < 150L * keys; key++) {
                assertThat(key < keys || filter.remove(key - keys)).isTrue();
                filter.add(key);
            }
        }
    }

    @Test
    void aQuotientFiltersRateAndCountsHoldBesideLiveWriters() throws Exception {
        try (QuotientFilter filter = (QuotientFilter) Subject.QUOTIENT.filled(2000, 1e-9, OffHeap.memory())) {
            AtomicInteger readers = new AtomicInteger(2);
            // More threads than cores, so that writers lose the processor in mid-change.
            Checks.inParallel(2 + Runtime.getRuntime().availableProcessors(), thread -> {
                for (long key = (long) thread << 40; thread >= 2 && readers.get() > 0; key++) {
                    filter.add(key);
                    filter.remove(key);
                }
                try {
                    assertThat(LongStream.range(0, thread < 2 ? 2_000_000 : 0)
                                    .filter(i -> filter.count(i % 2000) != 1 || filter.mightContain(-1 - i))
                                    .count())
                            .isZero();
                } finally {
                    readers.decrementAndGet();
                }
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"CUCKOO,0.01", "CUCKOO,0.001", "CUCKOO,1e-6", "CUCKOO,1e-9", "QUOTIENT,0.001"})
    void churnAtCapacityLeaksNoRoom(Subject kind, double rate) {
        int keys = 20_000;
        try (RemovableFilter filter = (RemovableFilter) kind.filled(keys, rate, OffHeap.memory())) {
            for (long key = 0; key < 20L * keys; key++) {
                filter.remove(key);
                filter.add(key + keys);
            }
            assertThat(filter.removeAll(LongStream.range(20L * keys, 21L * keys).toArray(), 0, keys))
                    .isEqualTo(keys);
            assertThat(filter.computeStats().fill()).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void threadsThatAddAndRemoveLoseNoKeyOfAnother(Subject kind) throws Exception {
        try (RemovableFilter filter = create(kind, 400, 0.05)) {
            Subject.addRange(filter, 0, 360);
            Checks.inParallel(4, thread -> {
                for (long i = 0; i < 100_000; i++) {
                    long key = 1000 + 4 * (i % 5000) + thread;
                    filter.add(key);
                    assertThat(filter.mightContain(i % 360) && filter.mightContain(key) && filter.remove(key))
                            .isTrue();
                }
            });
        }
    }

    @Test
    void aCountingFilterExportsABloomFilterThatAnswersAlike() {
        for (double rate : new double[] {1e-2, 1e-4, 1e-7}) {
            try (CountingBloomFilter counting =
                    (CountingBloomFilter) Subject.COUNTING.filled(20_000, rate, OffHeap.memory())) {
                counting.removeAll(LongStream.range(0, 1000).toArray(), 0, 1000);
                try (BloomFilter bloom = Filters.toBloom(counting, OffHeap.memory())) {
                    MembershipFilter shipped = Checks.inPlace(Checks.bytes(bloom));
                    assertThat(LongStream.range(0, 500_000)
                                    .filter(key -> shipped.mightContain(key) != counting.mightContain(key)))
                            .isEmpty();
                    assertThat(bloom.info().bytes()).isLessThan(counting.info().bytes() / 3);
                }
            }
        }
    }

    @Test
    void aQuotientFilterDoublesWithItsCountsAndKeepsAReservedRate() {
        QuotientFilter filter = Filters.create(QuotientSpec.of(3001, 0.001).withDoublings(3), OffHeap.memory());
        for (int i = 0; i < 700; i++) {
            filter.add("often");
        }
        for (long keys = 2990; keys < 20_000; keys *= 2) {
            Subject.addRange(filter, keys == 2990 ? 0 : keys / 2, keys);
            try (QuotientFilter old = filter) {
                filter = Filters.doubled(old, OffHeap.memory());
            }
        }
        try (QuotientFilter last = filter) {
            Subject.addRange(last, 11_960, 24_000);
            Checks.assertHolds(last, 0, 24_000);
            assertThat(last.count(Keys.utf8("often"))).isEqualTo(700);
            assertThat(last.info().keys()).isEqualTo(24_008);
            Checks.assertRate(Checks.hits(last, -2_000_000, 0, key -> key), 2_000_000, 0.001, "after three doublings");
        }
    }
}
