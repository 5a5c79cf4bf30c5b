package io.offsieve.internal.kind.bloom;

import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Mix;

/**
 * Decides which cells a hash selects. It is part of the file format.
 *
 * <p>The hash's high bits pick a key's first word. Further bits, called the <i>draw</i>, pick one of 256 patterns with
 * exactly k bits set, a rotation of it for each word, and for each further word a place in another sector of the same
 * line. A mask thus costs one rotation whatever k is, and never sets a bit twice.
 */
public final class Placement {
    static final int PATTERNS = 256;

    // One constant table for every spacing and k, so that a look-up needs neither its address nor a range check.
    private static final long[] ALL_PATTERNS = new long[2 * BloomLayout.MAX_BITS * PATTERNS];

    static {
        for (int bits = 1; bits <= BloomLayout.MAX_BITS; bits++) {
            fillRow(bits, BloomLayout.BITS);
            fillRow(bits, BloomLayout.COUNTERS);
        }
    }

    private Placement() {}

    /** Where the patterns for a layout start. */
    static int row(int bits, int spacing) {
        return (2 * (bits - 1) + (spacing == BloomLayout.BITS ? 0 : 1)) * PATTERNS;
    }

    /** With a spacing of 4, all bits of a rotated pattern fall into one word of counters. */
    private static void fillRow(int bits, int spacing) {
        long random = 0;
        for (int i = row(bits, spacing), end = i + PATTERNS; i < end; i++) {
            while (Long.bitCount(ALL_PATTERNS[i]) < bits) {
                random = Mix.next(random);
                ALL_PATTERNS[i] |= 1L << ((random >>> 58) & -spacing);
            }
        }
    }

    public static long firstOffset(long hash, long tableBytes) {
        return Mix.scale(hash, tableBytes) & -Long.BYTES;
    }

    /**
     * Returns the draw. Two words need 22 bits, which the choice of the first word leaves unused. More words need a new
     * hash.
     */
    public static long draw(long hash, int words) {
        return words == 2 ? hash : Mix.mix(hash);
    }

    public static long pattern(int row, long draw) {
        return ALL_PATTERNS[(row & (ALL_PATTERNS.length - PATTERNS)) + ((int) draw & (PATTERNS - 1))];
    }

    static long mask(int row, long draw, int word) {
        return Long.rotateRight(pattern(row, draw), rotation(draw, word));
    }

    public static long offset(long first, long draw, int word, int words) {
        if (word == 0) {
            return first;
        }
        long sectorBytes = (long) Limits.LINE >>> Integer.numberOfTrailingZeros(words);
        return first ^ (word * sectorBytes | ((draw >>> (3 + 6 * words + 2 * word)) & (sectorBytes - Long.BYTES)));
    }

    /**
     * Returns how far a word's pattern is rotated, in the low 6 bits. Both branches give the same bits, and the 32-bit
     * shift is one instruction shorter.
     */
    public static int rotation(long draw, int word) {
        return word < 4 ? (int) draw >>> (8 + 6 * word) : (int) (draw >>> (8 + 6 * word));
    }
}
