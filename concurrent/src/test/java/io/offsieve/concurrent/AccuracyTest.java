package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.Keys;
import io.offsieve.MembershipFilter;
import io.offsieve.Plan;
import io.offsieve.ScalableBloomFilter;
import io.offsieve.ScalableSpec;
import io.offsieve.SizedSpec;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.memory.Mix;
import io.offsieve.offheap.OffHeap;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class AccuracyTest {
    private static final List<LongUnaryOperator> PATTERNS =
            List.of(i -> i, i -> i << 32, i -> i * 4096, i -> Keys.utf8("ORD-" + i));

    @Test
    void positionsSpreadOverATableOf2To36Bits() {
        long lines = 1L << 27;
        int[] high = new int[16];
        int[] low = new int[16];
        for (long key = 0; key < 1_600_000; key++) {
            long line = Mix.scale(Mix.hash(key, Mix.next(0)), lines);
            high[(int) (line * 16 / lines)]++;
            low[(int) (line % 16)]++;
        }
        assertThat(IntStream.concat(Arrays.stream(high), Arrays.stream(low))
                        .boxed()
                        .toList())
                .allMatch(count -> Math.abs(count - 100_000) < 1500);
    }

    static Stream<Arguments> kindsAndRates() {
        return Stream.of(Subject.BLOOM, Subject.COUNTING, Subject.SCALABLE, Subject.CUCKOO, Subject.QUOTIENT)
                .flatMap(kind -> Stream.of(0.5, 0.1, 1e-2, 1e-3, 1e-4, 1e-5).map(rate -> Arguments.of(kind, rate)));
    }

    @ParameterizedTest
    @MethodSource("kindsAndRates")
    void theMeasuredRateMeetsTheRequestAndAgreesWithTheReport(Subject kind, double rate) {
        try (MembershipFilter filter = kind.filled(100_000, rate, OffHeap.memory())) {
            long probes = (long) Math.max(2e6, 400 / rate);
            long hits = Checks.hits(filter, -probes, 0, key -> key);
            Checks.assertRate(hits, probes, rate, "measured");
            double reported = filter.computeStats().falsePositiveRate() * probes;
            assertThat((double) hits).isCloseTo(reported, within(0.06 * reported + 4 * Math.sqrt(reported)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void theRateHoldsAtEverySizeAndKeyPattern(Subject kind) {
        long[] sizes = LongStream.concat(
                        LongStream.rangeClosed(1, 12),
                        LongStream.range(4, 16).flatMap(bit -> LongStream.of((1L << bit) - 1, (1L << bit) + 1)))
                .toArray();
        for (long keys : sizes) {
            for (LongUnaryOperator pattern : PATTERNS) {
                try (MembershipFilter filter = Filters.create(kind.spec(keys, 0.01), OffHeap.memory())) {
                    LongStream.range(0, keys).map(pattern).forEach(key -> Subject.add(filter, key));
                    assertThat(Checks.hits(filter, 0, keys, pattern)).isEqualTo(keys);
                    Checks.assertRate(
                            Checks.hits(filter, keys, keys + 100_000, pattern), 100_000, 0.01, keys + " keys");
                }
            }
        }
    }

    /** A scan gives a table's own rate, also where it is too low to measure. */
    @Property(seed = "1", tries = 300)
    void bloomTablesKeepRateAndSizeDownToOneInABillion(
            @ForAll @IntRange(min = 1, max = 60_000) int keys, @ForAll @IntRange(min = 30, max = 900) int exponent) {
        double rate = Math.pow(10, -exponent / 100.0);
        try (BloomFilter filter = Filters.create(BloomSpec.of(keys, rate).withSeed(exponent), OffHeap.memory())) {
            Subject.addRange(filter, 0, keys);
            assertThat(filter.computeStats().falsePositiveRate()).isLessThanOrEqualTo(1.1 * rate);
        }
    }

    /** Few lines leave room for luck, and a crowded line weighs most at a low rate. */
    @ParameterizedTest
    @EnumSource(names = {"BLOOM", "COUNTING"})
    void smallTablesKeepLowRatesUnderEverySeed(Subject kind) {
        SizedSpec<?, ?> spec = kind.spec(1000, kind == Subject.BLOOM ? 1.7e-6 : 1e-7);
        for (int seed = 0; seed < 3000; seed++) {
            try (MembershipFilter filter =
                    Filters.create(spec.withSeed(seed), OffHeap.buffer(ByteBuffer.allocateDirect((int)
                            spec.plan().bytes())))) {
                Subject.addRange(filter, 0, 1000);
                assertThat(filter.computeStats().saturated())
                        .as("seed %d", seed)
                        .isFalse();
            }
        }
    }

    @Test
    void bloomTablesStayWithinAFifthOfTheClassicSize() {
        for (long keys : new long[] {10_001, 20_000, 100_000, 10_000_000, 10_000_000_000L}) {
            for (double rate = 0.5; rate >= (keys > 1e9 ? 1e-8 : 1e-9); rate /= 1.3) {
                Plan plan = BloomSpec.of(keys, rate).plan();
                double classic = keys * -Math.log(rate) / Math.pow(Math.log(2), 2);
                assertThat(8.0 * (plan.bytes() - Header.FIXED_BYTES) / classic)
                        .as("%d keys at %g", keys, rate)
                        .isBetween(1.0, 1.2);
                assertThat(plan.falsePositiveRate()).isLessThanOrEqualTo(rate);
            }
        }
        assertThat(BloomSpec.of(100_000_000, 0.01).plan().bytes()).isLessThan(144_000_000);
    }

    @Test
    void aRateBelowTheDigestsFloorIsRefused() {
        assertThatThrownBy(() -> BloomSpec.of(500_000_000, 1e-12)).hasMessageContaining("floor of 2.7e-11");
    }

    @Test
    void twoSeedsShareFewFalsePositives() {
        try (BloomFilter first = Filters.create(BloomSpec.of(50_000, 0.01).withSeed(1), OffHeap.memory());
                BloomFilter second = Filters.create(BloomSpec.of(50_000, 0.01).withSeed(2), OffHeap.memory())) {
            Subject.addRange(first, 0, 50_000);
            Subject.addRange(second, 0, 50_000);
            long[] wrong =
                    LongStream.range(-4_000_000, 0).filter(first::mightContain).toArray();
            assertThat(wrong).hasSizeGreaterThan(30_000);
            Checks.assertRate(LongStream.of(wrong).filter(second::mightContain).count(), wrong.length, 0.01, "shared");
        }
    }

    @Test
    void aScalableFilterKeepsItsRateBeforeEveryGrowthAndRepeatsTakeNoRoom() {
        try (ScalableBloomFilter filter = Filters.create(ScalableSpec.of(100, 0.01), OffHeap.memory())) {
            int stages = 1;
            for (long key = 0; key < 200_000; key++) {
                filter.add(key);
                if (filter.stages() > stages) {
                    stages++;
                    assertThat(Checks.hits(filter, -500_000, 0, absent -> absent))
                            .isLessThanOrEqualTo(5_000);
                }
            }
            assertThat(stages).isGreaterThan(5);
            byte[] before = Checks.bytes(filter);
            Subject.addRange(filter, 0, 200_000);
            assertThat(Checks.bytes(filter)).isEqualTo(before);
        }
    }
}
