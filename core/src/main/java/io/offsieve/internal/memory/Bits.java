package io.offsieve.internal.memory;

/** Word arithmetic that several kinds need. */
public final class Bits {
    private static final byte[] SELECT_IN_BYTE = new byte[8 << 8];

    static {
        for (int value = 0; value < 256; value++) {
            for (int rest = value, rank = 0; rest != 0; rest &= rest - 1, rank++) {
                SELECT_IN_BYTE[rank << 8 | value] = (byte) Integer.numberOfTrailingZeros(rest);
            }
        }
    }

    private Bits() {}

    /**
     * Returns 1 for zero and 0 otherwise. It never compiles to a branch, which a batch's hits and misses would often
     * mispredict.
     */
    public static int oneIfZero(long value) {
        return Long.numberOfLeadingZeros(value) >>> 6;
    }

    /** The position of the set bit that has {@code rank} set bits below it, which must exist. */
    public static int select(long word, int rank) {
        long ones = 0x0101010101010101L;
        long sums = word - ((word >>> 1) & 0x5555555555555555L);
        sums = (sums & 0x3333333333333333L) + ((sums >>> 2) & 0x3333333333333333L);
        sums = ((sums + (sums >>> 4)) & 0x0F0F0F0F0F0F0F0FL) * ones;
        // Each byte now counts the bits up to its end; find the first that exceeds the rank.
        int shift = Long.numberOfTrailingZeros((sums + (127 - rank) * ones) & (ones << 7)) & 56;
        int within = rank - ((int) (sums << 8 >>> shift) & 0xFF);
        return shift + SELECT_IN_BYTE[(within & 7) << 8 | ((int) (word >>> shift) & 0xFF)];
    }

    /** Counts the set bits in the first words of an array. The JIT vectorises this loop only if it does nothing else. */
    public static int count(long[] words, int length) {
        int count = 0;
        for (int i = 0; i < length; i++) {
            count += Long.bitCount(words[i]);
        }
        return count;
    }

    /** The low {@code count} bits, for a count from 0 to 63. */
    public static long low(int count) {
        return ~(-1L << count);
    }
}
