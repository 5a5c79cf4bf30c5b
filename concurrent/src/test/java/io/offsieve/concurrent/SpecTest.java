package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.BuildSpec;
import io.offsieve.CapSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.FilterSpec;
import io.offsieve.KeyRecipe;
import io.offsieve.LearnedSpec;
import io.offsieve.QuotientSpec;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpecTest {
    /** Each differs from another in one respect. */
    private static List<FilterSpec<?, ?>> differentSpecs() {
        InstantSource stopped = InstantSource.fixed(Instant.EPOCH);
        return List.of(
                BloomSpec.of(1, 0.01),
                BloomSpec.of(2, 0.01),
                BloomSpec.of(1, 0.02),
                BloomSpec.of(1, 0.01).withSeed(1),
                BloomSpec.of(1, 0.01).withRecipe(KeyRecipe.TEXT.tidied()),
                BloomSpec.of(1, 0.01).withLabel("day", "monday"),
                BloomSpec.of(1, 0.01).withLabel("day", "tuesday"),
                BuildSpec.bloom(0.01),
                BuildSpec.fuse(0.01),
                BuildSpec.fuse(0.01).withMemoryBudget(1),
                BuildSpec.fuse(0.01).withMemoryBudget(1).withSeed(1),
                BuildSpec.fuse(0.01).withSeed(1),
                LearnedSpec.of(0.01),
                LearnedSpec.of(0.01).withWorstCaseRate(0.1),
                LearnedSpec.of(0.01).withSeed(1),
                LearnedSpec.of(0.01).withMemoryBudget(1),
                LearnedSpec.of(0.01).withMemoryBudget(1).withSeed(1),
                LearnedSpec.of(0.01).withMemoryBudget(1).withWorstCaseRate(0.1),
                QuotientSpec.of(1, 0.01),
                QuotientSpec.of(1, 0.01).withDoublings(1),
                DedupeSpec.of(1, 0.01),
                DedupeSpec.of(1, 0.01).withWindow(Duration.ofSeconds(1)),
                DedupeSpec.of(1, 0.01).withClock(stopped),
                CapSpec.of(1, 0.01, 2),
                CapSpec.of(1, 0.01, 3),
                CapSpec.of(1, 0.01, 3).withClock(stopped));
    }

    @Test
    void specsThatDifferInAnythingAreUnequal() {
        assertThat(differentSpecs()).doesNotHaveDuplicates();
    }

    @Test
    void specsThatDifferInAnythingPrintDifferently() {
        assertThat(differentSpecs()).map(FilterSpec::toString).doesNotHaveDuplicates();
    }

    @Test
    void specsMadeAlikeAreEqual() {
        assertThat(differentSpecs()).isEqualTo(differentSpecs()).hasSameHashCodeAs(differentSpecs());
    }

    @Test
    void aSpecForABuildPrintsNoKeyCount() {
        assertThat(BuildSpec.bloom(0.01).withMemoryBudget(5))
                .hasToString("bloom(rate=0.01, seed=0, recipe=text, memoryBudget=5)");
    }

    @Test
    void eachLabelThatASpecNamesMustBeStored(@TempDir Path directory) throws IOException {
        Path path = directory.resolve("filter");
        Storage file = OffHeap.file(path);
        BloomSpec bare = BloomSpec.of(100, 0.01);
        BloomSpec monday = bare.withLabel("day", "monday");
        BloomSpec stored = monday.withLabel("venue", "north");
        Filters.create(stored, file).close();
        byte[] before = Files.readAllBytes(path);
        List<Function<BloomSpec, BloomFilter>> openings = List.of(
                spec -> Filters.open(spec, file),
                spec -> Filters.openOrCreate(spec, file),
                spec -> Filters.openReadOnly(spec, file),
                spec -> SingleThreadFilters.open(spec, file));
        for (Function<BloomSpec, BloomFilter> opening : openings) {
            assertThatThrownBy(() -> opening.apply(bare.withLabel("day", "tuesday")))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContainingAll("day=monday", "day=tuesday");
            assertThatThrownBy(() -> opening.apply(stored.withLabel("owner", "")))
                    .hasMessageContaining("owner=");
        }
        assertThat(path).hasBinaryContent(before);
        for (Function<BloomSpec, BloomFilter> opening : openings) {
            for (BloomSpec spec : List.of(bare, monday, stored)) {
                try (BloomFilter filter = opening.apply(spec)) {
                    assertThat(filter.info().labels()).isEqualTo(Map.of("day", "monday", "venue", "north"));
                }
            }
        }
    }
}
