package io.offsieve.internal.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.offsieve.FilterStats;
import io.offsieve.Keys;
import io.offsieve.MembershipFilter;
import io.offsieve.SizedSpec;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class AccuracyTest {
    private static final List<LongUnaryOperator> PATTERNS =
            List.of(i -> i, i -> i << 32, i -> i * 4096, i -> Keys.utf8("ORD-" + i));

    static Stream<Arguments> kindsAndRates() {
        return Stream.of(Subject.BLOOM, Subject.COUNTING, Subject.SCALABLE, Subject.CUCKOO, Subject.QUOTIENT)
                .flatMap(kind -> Stream.of(0.5, 0.1, 1e-2, 1e-3, 1e-4, 1e-5).map(rate -> Arguments.of(kind, rate)));
    }

    @ParameterizedTest
    @MethodSource("kindsAndRates")
    void theMeasuredRateMeetsTheRequestAndAgreesWithTheReport(Subject kind, double rate) {
        try (MembershipFilter filter = kind.filled(100_000, rate)) {
            long probes = (long) Math.max(2e6, 400 / rate);
            long hits = Checks.hits(filter, -probes, 0, key -> key);
            Checks.assertRate(hits, probes, rate, "measured");
            double reported = filter.computeStats().falsePositiveRate() * probes;
            assertThat((double) hits).isCloseTo(reported, within(0.06 * reported + 4 * Math.sqrt(reported)));
        }
    }

    /** Guava's sizing and hashing miss the rate in a small filter, and a guava filter must have the same bits. */
    @ParameterizedTest
    @EnumSource(names = "GUAVA", mode = EnumSource.Mode.EXCLUDE)
    void theRateHoldsAtEverySizeAndKeyPattern(Subject kind) {
        long[] sizes = LongStream.concat(
                        LongStream.rangeClosed(1, 12),
                        LongStream.range(4, 16).flatMap(bit -> LongStream.of((1L << bit) - 1, (1L << bit) + 1)))
                .toArray();
        for (long keys : sizes) {
            for (LongUnaryOperator pattern : PATTERNS) {
                try (MembershipFilter filter = InMemory.create(kind.spec(keys, 0.01))) {
                    LongStream.range(0, keys).map(pattern).forEach(key -> Subject.add(filter, key));
                    assertThat(Checks.hits(filter, 0, keys, pattern)).isEqualTo(keys);
                    Checks.assertRate(
                            Checks.hits(filter, keys, keys + 100_000, pattern), 100_000, 0.01, keys + " keys");
                }
            }
        }
    }

    /** Few lines leave room for luck, and a crowded line weighs most at a low rate. */
    @ParameterizedTest
    @EnumSource(names = {"BLOOM", "COUNTING"})
    void smallTablesKeepLowRatesUnderEverySeed(Subject kind) {
        SizedSpec<?, ?> spec = kind.spec(1000, kind == Subject.BLOOM ? 1.7e-6 : 1e-7);
        for (int seed = 0; seed < 3000; seed++) {
            try (MembershipFilter filter =
                    InMemory.create(spec.withSeed(seed), MemorySegment.ofBuffer(ByteBuffer.allocateDirect((int)
                            spec.plan().bytes())))) {
                Subject.addRange(filter, 0, 1000);
                assertThat(filter.computeStats().saturated())
                        .as("seed %d", seed)
                        .isFalse();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOOM", "COUNTING"})
    void overfillingIsReported(Subject kind) {
        try (MembershipFilter filter = InMemory.create(kind.spec(100, 0.01))) {
            Subject.addRange(filter, 0, 100_000);
            FilterStats stats = filter.computeStats();
            assertThat(stats)
                    .extracting(FilterStats::saturated, FilterStats::fill)
                    .containsExactly(true, 1.0);
            assertThat(stats.estimatedKeys()).as("a lower bound").isBetween(1000L, 100_000L);
        }
    }
}
