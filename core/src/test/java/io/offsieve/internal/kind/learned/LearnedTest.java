package io.offsieve.internal.kind.learned;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.offsieve.FilterKind;
import io.offsieve.KeyRecipe;
import io.offsieve.Keys;
import io.offsieve.LearnedFilter;
import io.offsieve.LearnedSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.testing.Checks;
import io.offsieve.testing.MadeUpWords;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(200)
class LearnedTest {
    @Test
    void aLearnedFilterMissesNothingAndKeepsBothItsRates() {
        // A tenth of the sample are members after all, which must not mislead it.
        try (LearnedFilter filter = (LearnedFilter) MadeUpWords.learn(
                LearnedSpec.of(0.01).withRecipe(KeyRecipe.TEXT.lowerCased()),
                60_000,
                i -> MadeUpWords.word(i, i % 10 == 0))) {
            assertThat(IntStream.range(0, 60_000).mapToObj(i -> MadeUpWords.word(i, true)))
                    .allMatch(word ->
                            filter.mightContain(word.toUpperCase(Locale.ROOT)) && filter.mightContain(Keys.utf8(word)));
            long usual = IntStream.range(100_000, 600_000)
                    .filter(i -> filter.mightContain(MadeUpWords.word(i, false)))
                    .count();
            String[] others = IntStream.range(100_000, 600_000)
                    .mapToObj(i -> MadeUpWords.word(i, false))
                    .toArray(String[]::new);
            assertThat((long) filter.select(others, 0, others.length, new int[others.length]))
                    .isEqualTo(usual);
            Checks.assertRate(usual, 500_000, 0.01, "like the sample");
            assertThat(filter.heldOutRate()).isCloseTo(usual / 500_000.0, within(0.0015));
            Checks.assertRate(
                    IntStream.range(100_000, 200_000)
                            .filter(i -> filter.mightContain(MadeUpWords.word(i, true)))
                            .count(),
                    100_000,
                    filter.worstCaseRate(),
                    "like the members");
            assertThat(8.0 * filter.info().bytes() / 60_000).isLessThan(0.7 * 9.585);
        }
    }

    @Test
    void whereLearningDoesNotPayTheFilterIsPlain() {
        try (MembershipFilter filter =
                MadeUpWords.learn(LearnedSpec.of(0.01), 20_000, i -> MadeUpWords.word(-1 - i, true))) {
            assertThat(filter.info().kind()).isEqualTo(FilterKind.FUSE);
            assertThat(IntStream.range(0, 20_000).mapToObj(i -> MadeUpWords.word(i, true)))
                    .allMatch(filter::mightContain);
        }
    }
}
