package io.offsieve.internal.kind.cuckoo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.CuckooFilter;
import io.offsieve.CuckooSpec;
import io.offsieve.FilterFileException;
import io.offsieve.internal.format.Header;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class CuckooTest {
    @ParameterizedTest
    @ValueSource(doubles = {1e-2, 1e-3})
    void aCuckooFilterThatWasOverfilledAndEmptiedChurnsWithoutEnd(double rate) {
        int keys = 20_000;
        try (CuckooFilter filter = InMemory.create(CuckooSpec.of(keys, rate))) {
            long[] accepted = LongStream.iterate(-1, key -> key - 1)
                    .takeWhile(filter::tryAdd)
                    .toArray();
            assertThat(filter.removeAll(accepted, 0, accepted.length)).isGreaterThan(keys);
            assertThat(filter.computeStats().fill()).isZero();
            for (long key = 0; key < 150L * keys; key++) {
                assertThat(key < keys || filter.remove(key - keys)).isTrue();
                filter.add(key);
            }
        }
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aWriterOfADamagedCuckooTableGetsAnErrorAndNoEndlessSearch() {
        CuckooSpec spec = CuckooSpec.of(100, 0.001);
        ByteBuffer buffer = ByteBuffer.allocateDirect((int) spec.plan().bytes());
        CuckooFilter filter = InMemory.create(spec, MemorySegment.ofBuffer(buffer));
        SplittableRandom random = new SplittableRandom(1);
        for (int at = Header.FIXED_BYTES; at < buffer.capacity(); at += Long.BYTES) {
            buffer.putLong(at, random.nextLong());
        }
        assertThatThrownBy(() -> Subject.addRange(filter, 0, 100))
                .isInstanceOf(FilterFileException.class)
                .hasMessageContaining("malformed");
    }
}
