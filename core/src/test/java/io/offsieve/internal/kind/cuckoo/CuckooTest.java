package io.offsieve.internal.kind.cuckoo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.CuckooFilter;
import io.offsieve.CuckooSpec;
import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.format.Header;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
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

    /** With two slots a bucket, a few of these keys at a time share too few buckets for any moves to help. */
    @Test
    void aSmallTableChurnsRepeatedKeysAtCapacityWithoutARefusal() {
        long[] held = new long[100];
        CuckooFilter filter = InMemory.create(CuckooSpec.of(held.length, 1e-9));
        SplittableRandom random = new SplittableRandom(1);
        long key = 0;
        for (int i = 0; i < 1_000_000; i++) {
            if (i >= held.length && !filter.remove(held[i % held.length])) {
                throw new AssertionError("lost the key of add " + (i - held.length));
            }
            key = random.nextBoolean() ? key : random.nextLong();
            filter.add(key);
            held[i % held.length] = key;
        }
        assertThat(filter.removeAll(held, 0, held.length)).isEqualTo(held.length);
        assertThat(filter.computeStats().fill()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stashedKeysAreFoundCountedCopiedAndCleared(boolean alone) {
        CuckooSpec spec = CuckooSpec.of(100, 1e-9);
        CuckooFilter filter = alone ? InMemory.createAlone(spec) : InMemory.create(spec);
        long[] held = LongStream.range(0, 1000).filter(filter::tryAdd).toArray();
        for (MembershipFilter view : List.of(filter, InMemory.copy(filter), InMemory.inPlace(Checks.bytes(filter)))) {
            assertThat(LongStream.range(0, 1000).filter(view::mightContain).toArray())
                    .isEqualTo(held);
            assertThat(view.select(held, 0, held.length, new int[held.length])).isEqualTo(held.length);
            assertThat(view.computeStats().estimatedKeys()).isEqualTo(held.length);
            assertThat(view.computeStats().utilisation()).isEqualTo(held.length / 100.0);
        }
        filter.clear();
        assertThat(filter.computeStats().fill()).isZero();
        assertThat(LongStream.of(held).noneMatch(filter::mightContain)).isTrue();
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
