package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.format.Control;
import io.offsieve.internal.format.Header;
import io.offsieve.offheap.OffHeap;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What others see of a process that stopped for good in memory where its death cannot be detected. */
@Timeout(60)
class StalledPeerTest {
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16).order(ByteOrder.LITTLE_ENDIAN);

    @Test
    void aQuotientWriterGivesUpOnAPausedOneAndLosesNothing() {
        try (MembershipFilter filter = Subject.QUOTIENT.filled(1000, 1e-6, OffHeap.buffer(buffer))) {
            buffer.putLong((int) Control.WRITER_LOCK, 7);
            assertThatThrownBy(() -> Subject.add(filter, -1))
                    .isInstanceOf(FilterFileException.class)
                    .hasMessageContaining("paused");
            Checks.assertHolds(filter, 0, 1000);
            assertThat(filter.mightContain(-1)).isFalse();
            buffer.putLong((int) Control.WRITER_LOCK, 0);
            Subject.add(filter, -1);
            Checks.assertHolds(filter, -1, 1000);
        }
    }

    @Test
    void aReaderIsToldThatABuffersCreatorHasNotFinished() {
        buffer.putLong(0, ~Header.MAGIC);
        assertThatThrownBy(() -> Filters.openReadOnly(OffHeap.buffer(buffer)))
                .isInstanceOf(FilterFileException.class)
                .hasMessageContaining("still being created");
    }
}
