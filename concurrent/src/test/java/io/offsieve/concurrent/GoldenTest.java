package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.BloomSpec;
import io.offsieve.BuildSpec;
import io.offsieve.CapSpec;
import io.offsieve.CountingSpec;
import io.offsieve.CuckooSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.KeyRecipe;
import io.offsieve.Keys;
import io.offsieve.LearnedSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.MergeableFilter;
import io.offsieve.QuotientSpec;
import io.offsieve.RemovableFilter;
import io.offsieve.ScalableSpec;
import io.offsieve.SizedSpec;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Pins the file formats. The files were written by this project and must open for good: never replace one. Only a kind's
 * newest file is compared with what this release writes.
 */
class GoldenTest {
    private static final int KEYS = 300;
    private static final InstantSource CLOCK = InstantSource.fixed(Instant.ofEpochMilli(1_800_000_000_000L));
    private static final DedupeSpec DEDUPE =
            DedupeSpec.of(KEYS, 1e-9).withWindow(Duration.ofMinutes(5)).withClock(CLOCK);
    private static final Map<String, SizedSpec<?, ?>> SPECS = Map.of(
            "bloom",
            BloomSpec.of(KEYS, 0.01).withSeed(7).withLabel("source", "golden"),
            "bloom-window",
            BloomSpec.of(15_000, 0.01),
            "bloom-wide",
            BloomSpec.of(KEYS, 1e-9).withRecipe(KeyRecipe.TEXT.lowerCased()),
            "counting",
            CountingSpec.of(KEYS, 0.001),
            "scalable",
            ScalableSpec.of(20, 0.01),
            "cuckoo",
            CuckooSpec.of(KEYS, 0.001),
            "quotient",
            QuotientSpec.of(KEYS + 30, 0.001),
            "dedupe",
            DEDUPE,
            "cap",
            CapSpec.of(KEYS, 1e-6, 3));

    private static final List<String> SINCE_FORMAT_2 = List.of("counting", "cuckoo", "quotient");

    static List<String> names() {
        return Stream.concat(SPECS.keySet().stream().sorted(), Stream.of("fuse", "learned"))
                .toList();
    }

    /** The newest file of this name. */
    static byte[] golden(String name) throws IOException {
        return golden(SINCE_FORMAT_2.contains(name) ? 2 : 1, name);
    }

    private static byte[] golden(int format, String name) throws IOException {
        try (InputStream in = GoldenTest.class.getResourceAsStream("/golden/v" + format + "/" + name + ".osv")) {
            return in.readAllBytes();
        }
    }

    static Stream<Arguments> formatsAndNames() {
        return Stream.concat(
                names().stream().map(name -> Arguments.of(1, name)),
                SINCE_FORMAT_2.stream().map(name -> Arguments.of(2, name)));
    }

    private static Stream<String> keys(String name) {
        return name.equals("learned")
                ? IntStream.range(0, 12_000).mapToObj(i -> BuildTest.word(i, true))
                : IntStream.range(0, KEYS).mapToObj(i -> "key-" + i);
    }

    static byte[] write(String name) {
        try (MembershipFilter filter = switch (name) {
            case "learned" -> BuildTest.learn(LearnedSpec.of(0.01), 12_000, i -> BuildTest.word(i, false));
            case "fuse" -> Filters.build(BuildSpec.fuse(0.001), keys(name).mapToLong(Keys::utf8), OffHeap.memory());
            default -> Filters.create(SPECS.get(name), OffHeap.memory());
        }) {
            if (!filter.info().sealed()) {
                Stream.concat(keys(name), Collections.nCopies(6, "key-0").stream())
                        .forEach(key -> Subject.add(filter, Keys.utf8(key)));
            }
            return Checks.bytes(filter);
        }
    }

    @ParameterizedTest
    @MethodSource("formatsAndNames")
    void everyFileOpensWhole(int format, String name) throws IOException {
        byte[] image = golden(format, name);
        Storage storage = OffHeap.buffer(
                ByteBuffer.allocateDirect(image.length).put(image).flip());
        MembershipFilter filter = SPECS.containsKey(name)
                ? Filters.openReadOnly(SPECS.get(name), storage)
                : Filters.openReadOnly(storage);
        assertThat(name).startsWith(filter.info().kind().toString());
        assertThat(keys(name)).allMatch(filter::mightContain);
        assertThat(IntStream.range(50_000, 51_000)
                        .filter(i -> filter.mightContain(BuildTest.word(i, false)))
                        .count())
                .isLessThan(25);
    }

    @ParameterizedTest
    @MethodSource("names")
    void thisReleaseWritesTheNewestFiles(String name) throws IOException {
        assertThat(write(name)).isEqualTo(golden(name));
    }

    /** In these writable files, some of the keys below 600 were added too often for format 1 to count. */
    @ParameterizedTest
    @CsvSource({"CUCKOO,false", "CUCKOO,true", "COUNTING,false", "COUNTING,true", "QUOTIENT,false", "QUOTIENT,true"})
    void aWornFileOfFormatOneTakesMoreKeysAndLosesNone(Subject kind, boolean copied, @TempDir Path directory)
            throws IOException {
        SizedSpec<?, ?> spec = kind.spec(3000, 0.01);
        Path file = Files.write(directory.resolve("old"), golden(1, spec.plan().kind() + "-repeats"));
        try (MembershipFilter old = Filters.openOrCreate(spec, OffHeap.file(file));
                RemovableFilter filter = (RemovableFilter) (copied ? Filters.copy(old, OffHeap.memory()) : old)) {
            assertThat(Checks.bytes(filter)[8]).as("format").isEqualTo((byte) (copied ? 2 : 1));
            // One remove fewer than its adds leaves each of these keys present.
            for (long key = 0; key < 100; key++) {
                for (int times = key < 2 ? 3000 : key < 10 ? 20 : 6; times > 1; times--) {
                    assertThat(filter.remove(key)).isTrue();
                }
            }
            for (long key = 600; key < 4000; key++) {
                filter.add(key);
                assertThat(key < 2800 || filter.remove(key - 2200)).isTrue();
            }
            Checks.assertHolds(filter, 0, 600);
            Checks.assertHolds(filter, 1800, 4000);
            if (filter instanceof MergeableFilter) {
                try (MergeableFilter fresh = (MergeableFilter) Filters.create(spec, OffHeap.memory())) {
                    fresh.union(filter);
                    Checks.assertHolds(fresh, 0, 600);
                }
            }
        }
    }
}
