package io.offsieve.internal.kind.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Mix;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables too large to fill in a test are as accurate as small ones only if keys spread evenly over them. */
class PlacementTest {
    private static final long TABLE_BYTES = 1L << 33;
    private static final int KEYS = 1_600_000;

    /** Each class gets its share, to within 4.7 standard deviations. */
    private static void assertEven(int classes, LongUnaryOperator classOfHash) {
        int[] counts = new int[classes];
        for (long key = 0; key < KEYS; key++) {
            counts[(int) classOfHash.applyAsLong(Mix.hash(key, Mix.next(0)))]++;
        }
        double mean = (double) KEYS / classes;
        assertThat(IntStream.of(counts).boxed()).allMatch(count -> Math.abs(count - mean) < 4.7 * Math.sqrt(mean));
    }

    private static long offset(long hash, int word, int words) {
        return Placement.offset(Placement.firstOffset(hash, TABLE_BYTES), Placement.draw(hash, words), word, words);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4, 8})
    void positionsSpreadOverATableOf2To36Bits(int words) {
        for (int i = 0; i < words; i++) {
            int word = i;
            assertEven(16, hash -> offset(hash, word, words) * 16 / TABLE_BYTES);
            assertEven(16, hash -> offset(hash, word, words) / Limits.LINE % 16);
            assertEven(8, hash -> offset(hash, word, words) % Limits.LINE / Long.BYTES);
        }
    }

    @Test
    void unalignedWordsSpreadOverATableOf2To36Bits() {
        assertEven(16, hash -> SingleWords.unalignedOffset(hash, TABLE_BYTES - 7) * 16 / TABLE_BYTES);
        assertEven(64, hash -> SingleWords.unalignedOffset(hash, TABLE_BYTES - 7) % 64);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4, 8})
    void eachWordOfAKeyHasASectorOfTheLineAndBitsOfItsOwn(int words) {
        int row = Placement.row(1, BloomLayout.BITS);
        for (int i = 1; i < words; i++) {
            int word = i;
            LongUnaryOperator distance = hash -> offset(hash, word, words) ^ offset(hash, 0, words);
            assertThat(LongStream.range(0, 1000).map(Mix::next).map(distance))
                    .allMatch(bytes -> bytes * words / Limits.LINE == word);
            assertEven(64, hash -> {
                long draw = Placement.draw(hash, words);
                return ((long) Long.numberOfTrailingZeros(Placement.mask(row, draw, word))
                                - Long.numberOfTrailingZeros(Placement.mask(row, draw, word - 1)))
                        & 63;
            });
        }
    }
}
