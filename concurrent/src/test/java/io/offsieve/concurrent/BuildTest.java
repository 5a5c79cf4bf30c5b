package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.offsieve.BuildSpec;
import io.offsieve.FilterKind;
import io.offsieve.KeyRecipe;
import io.offsieve.Keys;
import io.offsieve.LearnedFilter;
import io.offsieve.LearnedSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.Planner;
import io.offsieve.internal.memory.Mix;
import io.offsieve.offheap.OffHeap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(200)
class BuildTest {
    private static final BuildSpec FUSE = BuildSpec.fuse(0.0039);

    @TempDir
    Path directory;

    private static byte[] built(BuildSpec spec, LongStream keys) {
        try (MembershipFilter filter = Filters.build(spec, keys, OffHeap.memory())) {
            return Checks.bytes(filter);
        }
    }

    @Test
    void duplicatesChangeNothing() {
        long[] twice = {7, 7};
        try (MembershipFilter filter = Filters.build(FUSE, twice, OffHeap.memory())) {
            assertThat(twice).containsExactly(7, 7);
            assertThat(filter.mightContain(7)).isTrue();
            assertThat(Checks.bytes(filter))
                    .isEqualTo(built(FUSE, LongStream.generate(() -> 7).limit(100_000)));
        }
        for (BuildSpec spec : List.of(FUSE, BuildSpec.bloom(0.01))) {
            assertThat(built(spec, LongStream.range(0, 30_000).map(i -> i % 10_000)))
                    .isEqualTo(built(spec, LongStream.range(0, 10_000)));
        }
    }

    @Test
    void everySizeBuilds() {
        for (long size :
                LongStream.iterate(0, n -> n < 130_000, n -> n + 1 + n / 30).toArray()) {
            MembershipFilter filter = Checks.inPlace(built(FUSE, LongStream.range(0, size)));
            assertThat(Checks.hits(filter, 0, size, key -> key))
                    .isEqualTo(size)
                    .isEqualTo(filter.info().keys());
        }
        // The last of these hashes to zero.
        long[] odd = {0, -1, Long.MIN_VALUE, Mix.next(0)};
        for (BuildSpec spec : List.of(FUSE, BuildSpec.bloom(0.01))) {
            assertThat(LongStream.of(odd).allMatch(Checks.inPlace(built(spec, LongStream.of(odd)))::mightContain))
                    .isTrue();
            assertThat(Checks.hits(Checks.inPlace(built(spec, LongStream.empty())), 0, 100_000, key -> key))
                    .isZero();
        }
    }

    @Test
    void everyWidthGivesItsRate() {
        for (int width = 1; width <= 46; width++) {
            double rate = Math.scalb(1.0, -width);
            MembershipFilter filter = Checks.inPlace(built(BuildSpec.fuse(rate), LongStream.range(0, 1000)));
            Checks.assertHolds(filter, 0, 1000);
            assertThat((double) Checks.hits(filter, -500_000, 0, key -> key))
                    .isCloseTo(500_000 * rate, within(0.5 + 5 * Math.sqrt(500_000 * rate)));
        }
    }

    @Test
    void orderAndSpillingDoNotChangeTheBytesAndLeaveNoFile() throws IOException {
        int keys = 10_000_000;
        Path file = directory.resolve("fuse");
        try (MembershipFilter filter = Filters.build(
                FUSE.withMemoryBudget(4 << 20),
                LongStream.range(0, keys + 3_000_000).map(i -> (keys - 1) - i % keys),
                OffHeap.file(file))) {
            assertThat(Checks.hits(filter, 0, keys, key -> key)).isEqualTo(keys);
            Checks.assertRate(Checks.hits(filter, -keys, 0, key -> key), keys, 0.0039, "fuse");
            assertThat(8.0 * filter.info().bytes() / keys).isLessThanOrEqualTo(9.1);
        }
        assertThat(Arrays.equals(Files.readAllBytes(file), built(FUSE, LongStream.range(0, keys))))
                .isTrue();
        assertThat(Checks.names(directory)).containsExactly("fuse");
    }

    /** Made-up words whose letters lean one way or the other. */
    static String word(int number, boolean leansLow) {
        SplittableRandom random = new SplittableRandom(2L * number + (leansLow ? 1 : 0));
        StringBuilder word = new StringBuilder();
        for (int i = 0; i < 12; i++) {
            int letter = random.ints(2, 0, 26).min().orElseThrow();
            word.append((char) (leansLow ? 'a' + letter : 'z' - letter));
        }
        return word.toString();
    }

    static MembershipFilter learn(LearnedSpec spec, int members, IntFunction<String> nonMember) {
        try (LearnedBuilder builder = Filters.builder(spec, OffHeap.memory())) {
            IntStream.range(0, members).forEach(i -> builder.add(word(i, true)));
            IntStream.range(0, members).forEach(i -> builder.addNonMember(nonMember.apply(i)));
            return builder.build();
        }
    }

    @Test
    void aFuseFilterStaysSmallAtEverySizeFromTenMillionKeys() {
        for (long keys = 10_000_000; keys < 16_000_000_000L; keys += keys / 1500) {
            assertThat(Planner.forKeys(keys)
                            .falsePositiveRate(0.0039)
                            .plan(FilterKind.FUSE)
                            .bitsPerKey())
                    .as("%d keys", keys)
                    .isLessThanOrEqualTo(9.1);
        }
    }

    @Test
    void aLearnedFilterMissesNothingAndKeepsBothItsRates() {
        // A tenth of the sample are members after all, which must not mislead it.
        try (LearnedFilter filter = (LearnedFilter) learn(
                LearnedSpec.of(0.01).withRecipe(KeyRecipe.TEXT.lowerCased()), 60_000, i -> word(i, i % 10 == 0))) {
            assertThat(IntStream.range(0, 60_000).mapToObj(i -> word(i, true)))
                    .allMatch(word ->
                            filter.mightContain(word.toUpperCase(Locale.ROOT)) && filter.mightContain(Keys.utf8(word)));
            long usual = IntStream.range(100_000, 600_000)
                    .filter(i -> filter.mightContain(word(i, false)))
                    .count();
            String[] others = IntStream.range(100_000, 600_000)
                    .mapToObj(i -> word(i, false))
                    .toArray(String[]::new);
            assertThat((long) filter.select(others, 0, others.length, new int[others.length]))
                    .isEqualTo(usual);
            Checks.assertRate(usual, 500_000, 0.01, "like the sample");
            assertThat(filter.heldOutRate()).isCloseTo(usual / 500_000.0, within(0.0015));
            Checks.assertRate(
                    IntStream.range(100_000, 200_000)
                            .filter(i -> filter.mightContain(word(i, true)))
                            .count(),
                    100_000,
                    filter.worstCaseRate(),
                    "like the members");
            assertThat(8.0 * filter.info().bytes() / 60_000).isLessThan(0.7 * 9.585);
        }
    }

    @Test
    void whereLearningDoesNotPayTheFilterIsPlain() {
        try (MembershipFilter filter = learn(LearnedSpec.of(0.01), 20_000, i -> word(-1 - i, true))) {
            assertThat(filter.info().kind()).isEqualTo(FilterKind.FUSE);
            assertThat(IntStream.range(0, 20_000).mapToObj(i -> word(i, true))).allMatch(filter::mightContain);
        }
    }
}
