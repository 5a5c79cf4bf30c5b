package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.offheap.OffHeap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(200)
class ReloadingTest {
    @TempDir
    Path directory;

    private static void publish(Path file, long edition) {
        try (BloomFilter filter = Filters.create(BloomSpec.of(2000 + edition % 7 * 1000, 1e-6), OffHeap.memory())) {
            Subject.addRange(filter, 0, 1000);
            filter.addAll(new String[] {"common", "edition " + edition}, 0, 2);
            OffHeap.publish(file, filter);
        }
    }

    public static void main(String[] args) {
        LongStream.rangeClosed(1, 1000).forEach(edition -> publish(Path.of(args[0]), edition));
        System.out.println("done");
    }

    private long mappings() throws IOException {
        Path maps = Path.of("/proc/self/maps");
        return Files.exists(maps)
                ? Files.readAllLines(maps).stream()
                        .filter(line -> line.contains(directory.toString()))
                        .count()
                : 0;
    }

    @Test
    void readersMissNothingDuringAThousandPublishesByAnotherProcess() throws Exception {
        Path file = directory.resolve("filter");
        publish(file, 0);
        List<RuntimeException> refusals = new CopyOnWriteArrayList<>();
        try (ReloadingFilter filter = ReloadingFilter.open(file, Duration.ofMillis(1), refusals::add);
                Child publisher = new Child(ReloadingTest.class, file)) {
            Checks.inParallel(2, thread -> {
                while (!filter.mightContain("edition 1000")) {
                    Checks.assertHolds(filter, 0, 1000);
                    assertThat(Checks.hits(filter, 0, 1000, key -> key)).isEqualTo(1000);
                    assertThat(filter.select(new String[] {"common"}, 0, 1, new int[1]))
                            .isOne();
                    assertThat(thread == 0 ? mappings() : 0).isLessThanOrEqualTo(4);
                }
            });
            publisher.expect("done");
            assertThat(filter.reloads()).isGreaterThan(20);
        }
        assertThat(refusals).isEmpty();
        assertThat(mappings()).isZero();
        assertThat(Checks.names(directory)).containsExactly("filter");
    }

    @Test
    void aBadReplacementIsReportedOnceWhileTheOldFilterServes() throws IOException {
        Path file = directory.resolve("filter");
        Path next = directory.resolve("next");
        publish(file, 0);
        List<RuntimeException> refusals = new ArrayList<>();
        ReloadingFilter filter = ReloadingFilter.openUnwatched(file, refusals::add);
        publish(next, 1);
        Checks.overwrite(next, 1024, -1);
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        assertThat(Stream.generate(filter::reload).limit(2)).containsOnly(false);
        assertThat(refusals).singleElement().asString().contains("body checksum");
        Files.delete(file);
        assertThat(Stream.generate(filter::reload).limit(2)).containsOnly(false);
        assertThat(filter.refusals()).isEqualTo(2);
        assertThat(filter.mightContain("edition 0")).isTrue();
        publish(file, 2);
        assertThatThrownBy(() -> OffHeap.publish(file, _ -> {
                    throw new IllegalStateException("the build failed");
                }))
                .hasMessage("the build failed");
        assertThat(filter.reload() && filter.mightContain("edition 2")).isTrue();
        filter.close();
        assertThatThrownBy(() -> filter.mightContain(1)).hasMessageContaining("closed");
    }
}
