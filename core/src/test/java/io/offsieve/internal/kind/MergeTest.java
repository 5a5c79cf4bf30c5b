package io.offsieve.internal.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.CuckooSpec;
import io.offsieve.KeyRecipe;
import io.offsieve.MembershipFilter;
import io.offsieve.MergeableFilter;
import io.offsieve.RemovableFilter;
import io.offsieve.SizedSpec;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Unions and intersections. */
class MergeTest {
    @ParameterizedTest
    @EnumSource(names = {"BLOOM", "COUNTING", "QUOTIENT"})
    void aUnionCountsItsKeysAndNamesWhatDiffers(Subject kind) {
        SizedSpec<?, ?> spec = kind.spec(20_000, 0.001);
        try (MergeableFilter left = (MergeableFilter) InMemory.create(spec);
                MembershipFilter right = InMemory.create(spec)) {
            Subject.addRange(left, 0, 6000);
            Subject.addRange(right, 4000, 10_000);
            left.union(right);
            Checks.assertHolds(left, 0, 10_000);
            assertThat(left.computeStats().estimatedKeys()).isBetween(9500L, 10_500L);
            byte[] before = Checks.bytes(left);
            Map<String, SizedSpec<?, ?>> others = Map.of(
                    "seed",
                    spec.withSeed(5),
                    "size",
                    kind.spec(30_000, 0.001),
                    "recipe",
                    spec.withRecipe(KeyRecipe.TEXT.lowerCased()),
                    "kind",
                    CuckooSpec.of(20_000, 0.001));
            others.forEach((field, other) -> {
                try (MembershipFilter odd = InMemory.create(other)) {
                    Subject.addRange(odd, -100, 0);
                    assertThatThrownBy(() -> left.union(odd)).hasMessageContaining("differ in " + field);
                }
            });
            assertThat(Checks.bytes(left)).isEqualTo(before);
            if (left instanceof RemovableFilter removable) {
                removable.removeAll(LongStream.range(0, 6000).toArray(), 0, 6000);
                Checks.assertHolds(left, 4000, 10_000);
            }
        }
    }

    @Test
    void anIntersectionKeepsTheCommonKeysAndDropsMostOthers() {
        try (BloomFilter left = InMemory.create(BloomSpec.of(10_000, 0.01));
                BloomFilter right = InMemory.create(BloomSpec.of(10_000, 0.01))) {
            Subject.addRange(left, 0, 6000);
            Subject.addRange(right, 4000, 10_000);
            left.intersect(right);
            Checks.assertHolds(left, 4000, 6000);
            assertThat(Checks.hits(left, 0, 4000, key -> key)).isLessThan(40);
        }
    }
}
