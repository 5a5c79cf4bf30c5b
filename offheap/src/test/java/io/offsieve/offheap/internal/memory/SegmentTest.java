package io.offsieve.offheap.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.BloomSpec;
import io.offsieve.FilterFileException;
import io.offsieve.FilterFullException;
import io.offsieve.MembershipFilter;
import io.offsieve.ScalableBloomFilter;
import io.offsieve.ScalableSpec;
import io.offsieve.internal.format.Header;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.testing.InStorage;
import io.offsieve.testing.Checks;
import io.offsieve.testing.Subject;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Filters in memory that the caller supplies. */
class SegmentTest {

    @Test
    void unfitMemoryIsRefused() {
        BloomSpec spec = BloomSpec.of(1000, 0.01);
        assertThatThrownBy(() -> OffHeap.buffer(ByteBuffer.allocate(9999))).hasMessageContaining("heap");
        assertThatThrownBy(() -> InStorage.create(spec, OffHeap.buffer(ByteBuffer.allocateDirect(99))))
                .hasMessageContaining("needs " + spec.plan().bytes());
        assertThatThrownBy(() -> InStorage.create(
                        spec, OffHeap.buffer(ByteBuffer.allocateDirect(9999).position(1))))
                .hasMessageContaining("multiple of 8");
        assertThatThrownBy(() -> InStorage.create(
                        spec, OffHeap.buffer(ByteBuffer.allocateDirect(9999).asReadOnlyBuffer())))
                .hasMessageContaining("read-only");
    }

    @Test
    void aScalableFilterInAFullBufferRefusesAndLosesNothing() {
        try (ScalableBloomFilter filter =
                InStorage.create(ScalableSpec.of(100, 0.01), OffHeap.buffer(ByteBuffer.allocateDirect(8192)))) {
            assertThatThrownBy(() -> filter.addAll(LongStream.range(0, 100_000).toArray(), 0, 100_000))
                    .isInstanceOfSatisfying(FilterFullException.class, full -> {
                        assertThat(full.handled()).isGreaterThan(400);
                        assertThat(full).hasMessageContaining("no room to grow");
                        Checks.assertHolds(filter, 0, full.handled());
                    });
        }
    }

    @ParameterizedTest
    @EnumSource
    void whatABufferHeldBeforeIsNoPartOfItsFilter(Subject kind) {
        MemorySegment used = Arena.ofAuto().allocate(1 << 18, 64).fill((byte) -1);
        used.set(ValueLayout.JAVA_LONG, 0, 0);
        try (MembershipFilter filter = InStorage.filled(kind, 3000, 0.01, OffHeap.segment(used))) {
            Checks.assertRate(Checks.hits(filter, -100_000, 0, key -> key), 100_000, 0.01, "in a used buffer");
        }
    }

    @Test
    void aReaderIsToldThatABuffersCreatorHasNotFinished() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
        buffer.putLong(0, ~Header.MAGIC);
        assertThatThrownBy(() -> InStorage.openReadOnly(OffHeap.buffer(buffer)))
                .isInstanceOf(FilterFileException.class)
                .hasMessageContaining("still being created");
    }
}
