package io.offsieve.internal.kind.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.internal.format.Header;
import io.offsieve.testing.Board;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each shape has code of its own, for single calls and for batches, in both modes. All must set the same bits. */
class BloomShapesTest {
    private static final int KEYS = 20_000;

    private static byte[] filled(BloomFilter filter, Consumer<BloomFilter> fill) {
        try (filter) {
            fill.accept(filter);
            Checks.assertHolds(filter, 0, KEYS);
            assertThat(Checks.hits(filter, -KEYS, KEYS, key -> key))
                    .isEqualTo(LongStream.range(-KEYS, KEYS)
                            .filter(filter::mightContain)
                            .count());
            return Checks.bytes(filter);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0.2,false,1 word",
        "0.01,false,1 word",
        "0.2,true,1 unaligned word",
        "0.01,true,1 unaligned word",
        "0.005,true,1 x 2 words",
        "0.001,false,1 x 2 words",
        "0.001,true,1 x 4 words",
        "1e-4,true,2 x 2 words",
        "1e-9,true,3 x 4 words"
    })
    void everyWayOfAddingGivesTheSameTable(double rate, boolean compact, String shape) throws Exception {
        BloomSpec fast = BloomSpec.of(rate > 0.1 ? 3 * KEYS : 2 * KEYS, rate);
        BloomSpec spec =
                compact ? BloomSpec.of(rate > 0.1 ? 3 * KEYS : KEYS, rate).compact() : fast;
        long[] keys = LongStream.range(0, KEYS).toArray();
        byte[] serial = filled(InMemory.createAlone(spec), filter -> {
            assertThat(filter.info().layout()).contains(shape);
            Subject.addRange(filter, 0, KEYS);
        });
        assertThat(filled(InMemory.createAlone(spec), filter -> filter.addAll(keys, 0, KEYS)))
                .isEqualTo(serial);
        for (int round = 0; round < 100; round++) {
            try (BloomFilter raced = InMemory.create(spec)) {
                AtomicInteger arrived = new AtomicInteger();
                Checks.inParallel(2, thread -> {
                    arrived.incrementAndGet();
                    while (arrived.get() < 2) {
                        Board.giveWay();
                    }
                    if (thread == 0) {
                        Subject.addRange(raced, 0, KEYS / 2);
                    } else {
                        raced.addAll(keys, KEYS / 2, KEYS / 2);
                    }
                });
                assertThat(Arrays.mismatch(Checks.bytes(raced), serial)).isEqualTo(-1);
            }
        }
    }

    @Test
    void unalignedWordsReachBothEndsOfTheTableAndNothingBeyond() {
        BloomSpec spec = BloomSpec.of(KEYS, 0.01).compact();
        int bytes = (int) spec.plan().bytes();
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes + Long.BYTES);
        Subject.addRange(InMemory.create(spec, MemorySegment.ofBuffer(buffer)), 0, 200 * KEYS);
        assertThat(buffer.getLong(Header.FIXED_BYTES)).isEqualTo(-1);
        assertThat(buffer.getLong(bytes - Long.BYTES)).isEqualTo(-1);
        assertThat(buffer.getLong(bytes)).isZero();
    }
}
