package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.BuildSpec;
import io.offsieve.CapSpec;
import io.offsieve.CuckooSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.FilterFullException;
import io.offsieve.FilterStats;
import io.offsieve.KeyRecipe;
import io.offsieve.MembershipFilter;
import io.offsieve.MergeableFilter;
import io.offsieve.Planner;
import io.offsieve.QuotientSpec;
import io.offsieve.RemovableFilter;
import io.offsieve.ScalableBloomFilter;
import io.offsieve.ScalableSpec;
import io.offsieve.SizedSpec;
import io.offsieve.offheap.OffHeap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ParametersTest {
    @ParameterizedTest
    @EnumSource
    void oddParametersAreRefusedByName(Subject kind) {
        for (double rate : new double[] {0, 1, 2, -0.1, Double.NaN}) {
            assertThatThrownBy(() -> kind.spec(100, rate))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("false-positive rate");
        }
        assertThatThrownBy(() -> kind.spec(Long.MAX_VALUE, 0.01)).hasMessageContaining("keys must be");
        assertThatThrownBy(() -> BloomSpec.of(-1, 0.01)).hasMessageContaining("keys must be from 1");
        try (MembershipFilter filter = kind.filled(3, 0.99, OffHeap.memory())) {
            Checks.assertHolds(filter, 0, 3);
        }
    }

    @Test
    void sizesPastTheLimitAndUnfitMemoryAreRefused() {
        BloomSpec spec = BloomSpec.of(1000, 0.01);
        assertThatThrownBy(() -> BloomSpec.of(1_000_000_000_000L, 1e-4)).hasMessageContaining("1 TiB");
        assertThatThrownBy(() -> OffHeap.buffer(ByteBuffer.allocate(9999))).hasMessageContaining("heap");
        assertThatThrownBy(() -> Filters.create(spec, OffHeap.buffer(ByteBuffer.allocateDirect(99))))
                .hasMessageContaining("needs " + spec.plan().bytes());
        assertThatThrownBy(() -> Filters.create(
                        spec, OffHeap.buffer(ByteBuffer.allocateDirect(9999).position(1))))
                .hasMessageContaining("multiple of 8");
        assertThatThrownBy(() -> Filters.create(
                        spec, OffHeap.buffer(ByteBuffer.allocateDirect(9999).asReadOnlyBuffer())))
                .hasMessageContaining("read-only");
        assertThatThrownBy(() -> spec.withLabel("note", "x".repeat(70_000))).hasMessageContaining("limit");
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOOM", "COUNTING", "QUOTIENT"})
    void aUnionCountsItsKeysAndNamesWhatDiffers(Subject kind) {
        SizedSpec<?, ?> spec = kind.spec(20_000, 0.001);
        try (MergeableFilter left = (MergeableFilter) Filters.create(spec, OffHeap.memory());
                MembershipFilter right = Filters.create(spec, OffHeap.memory())) {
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
                try (MembershipFilter odd = Filters.create(other, OffHeap.memory())) {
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
        try (BloomFilter left = Filters.create(BloomSpec.of(10_000, 0.01), OffHeap.memory());
                BloomFilter right = Filters.create(BloomSpec.of(10_000, 0.01), OffHeap.memory())) {
            Subject.addRange(left, 0, 6000);
            Subject.addRange(right, 4000, 10_000);
            left.intersect(right);
            Checks.assertHolds(left, 4000, 6000);
            assertThat(Checks.hits(left, 0, 4000, key -> key)).isLessThan(40);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOOM", "COUNTING"})
    void overfillingIsReported(Subject kind) {
        try (MembershipFilter filter = Filters.create(kind.spec(100, 0.01), OffHeap.memory())) {
            Subject.addRange(filter, 0, 100_000);
            FilterStats stats = filter.computeStats();
            assertThat(stats)
                    .extracting(FilterStats::saturated, FilterStats::fill)
                    .containsExactly(true, 1.0);
            assertThat(stats.estimatedKeys()).as("a lower bound").isBetween(1000L, 100_000L);
        }
    }

    @Test
    void aScalableFilterInAFullBufferRefusesAndLosesNothing() {
        try (ScalableBloomFilter filter =
                Filters.create(ScalableSpec.of(100, 0.01), OffHeap.buffer(ByteBuffer.allocateDirect(8192)))) {
            assertThatThrownBy(() -> filter.addAll(LongStream.range(0, 100_000).toArray(), 0, 100_000))
                    .isInstanceOfSatisfying(FilterFullException.class, full -> {
                        assertThat(full.handled()).isGreaterThan(400);
                        Checks.assertHolds(filter, 0, full.handled());
                    });
        }
    }

    @ParameterizedTest
    @EnumSource
    void whatABufferHeldBeforeIsNoPartOfItsFilter(Subject kind) {
        MemorySegment used = Arena.ofAuto().allocate(1 << 18, 64).fill((byte) -1);
        used.set(ValueLayout.JAVA_LONG, 0, 0);
        try (MembershipFilter filter = kind.filled(3000, 0.01, OffHeap.segment(used))) {
            Checks.assertRate(Checks.hits(filter, -100_000, 0, key -> key), 100_000, 0.01, "in a used buffer");
        }
    }

    @Test
    void thePlannerRecommendsByNeedAndAgreesWithTheSpecs() {
        Planner planner = Planner.forKeys(1_000_000).falsePositiveRate(0.001);
        assertThat(planner.plan()).isEqualTo(BloomSpec.of(1_000_000, 0.001).plan());
        assertThat(planner.removable().plan())
                .isEqualTo(CuckooSpec.of(1_000_000, 0.001).plan());
        assertThat(planner.growing().plan())
                .isEqualTo(ScalableSpec.of(1_000_000, 0.001).plan());
        assertThat(planner.growing().removable().plan())
                .isEqualTo(QuotientSpec.of(1_000_000, 0.001).plan());
        assertThat(planner.windowed(Duration.ofMinutes(5)).plan())
                .isEqualTo(DedupeSpec.of(1_000_000, 0.001)
                        .withWindow(Duration.ofMinutes(5))
                        .plan());
        assertThat(planner.capped(3).plan())
                .isEqualTo(CapSpec.of(1_000_000, 0.001, 3).plan());
        try (MembershipFilter built =
                Filters.build(BuildSpec.fuse(0.001), LongStream.range(0, 1_000_000), OffHeap.memory())) {
            assertThat(planner.staticKeys().plan().bytes())
                    .isEqualTo(built.info().bytes());
        }
        assertThat(planner.plan().passedShare(0.05)).isCloseTo(0.05095, within(2e-5));
        assertThatThrownBy(() -> planner.removable().staticKeys().plan()).hasMessageContaining("removable and static");
        assertThatThrownBy(() -> planner.memoryBudget(1000).plan()).hasMessageContaining("budget is 1000");
        Planner.Advice affordable =
                Planner.forKeys(1_000_000).memoryBudget(2_000_000).advise();
        assertThat(affordable.options())
                .hasSize(5)
                .allMatch(plan -> plan.bytes() <= 2_000_000 && plan.bytes() > 1_900_000)
                .allMatch(plan ->
                        plan.falsePositiveRate() >= affordable.recommended().falsePositiveRate());
    }
}
