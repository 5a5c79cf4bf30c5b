package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.BuildSpec;
import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.offheap.OffHeap;
import io.offsieve.testing.Checks;
import io.offsieve.testing.Subject;
import io.offsieve.testing.WithFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Calls that an interrupt ends say so, and leave nothing behind. */
@Timeout(60)
class InterruptTest extends WithFile {
    private static void assertInterrupted(Runnable call) {
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(call::run)
                    .isInstanceOf(FilterFileException.class)
                    .hasMessageEndingWith("the thread was interrupted");
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void publishingCreatingAndSealing() throws IOException {
        Filters.copy(Subject.BLOOM.filled(100, 0.01), OffHeap.file(file)).close();
        try (BloomFilter empty = Filters.create(BloomSpec.of(100, 0.01), OffHeap.memory())) {
            assertInterrupted(() -> OffHeap.publish(file, empty));
        }
        assertInterrupted(() -> OffHeap.publish(file, target -> Filters.create(BloomSpec.of(100, 0.01), target)));
        assertInterrupted(() -> Filters.create(BloomSpec.of(100, 0.01), OffHeap.file(directory.resolve("new"))));
        assertInterrupted(() -> Filters.seal(file));
        assertThat(Checks.names(directory)).containsExactly("filter");
        try (MembershipFilter old = Filters.openReadOnly(OffHeap.file(file))) {
            Checks.assertHolds(old, 0, 100);
        }
    }

    @Test
    void writingToAndReadingFromAChannel() throws IOException {
        try (BloomFilter filter = Filters.create(BloomSpec.of(100, 0.01), OffHeap.memory());
                FileChannel out = FileChannel.open(Files.createFile(file), StandardOpenOption.WRITE);
                FileChannel in = FileChannel.open(file)) {
            assertInterrupted(() -> filter.writeTo(out));
            assertInterrupted(() -> Filters.readFrom(in, OffHeap.memory()));
            assertThatThrownBy(() -> filter.writeTo(out)).hasMessageEndingWith("the channel is closed");
        }
    }

    @Test
    void spilling() throws IOException {
        BuildSpec spec = BuildSpec.fuse(0.01).withMemoryBudget(1 << 20);
        assertInterrupted(() -> Filters.build(spec, LongStream.range(0, 3_000_000), OffHeap.file(file)));
        assertThat(Checks.names(directory)).isEmpty();
    }
}
