package io.offsieve.bloom;

import io.offsieve.internal.Layout;
import io.offsieve.internal.Mix;

/**
 * Which cells a hash selects. Part of the file format.
 *
 * <p>The high bits pick a line. The low 8 bits of the draw pick one of 256 patterns with exactly k bits set; then,
 * per word, 6 bits rotate the pattern and up to 2 pick the word within its sector. A mask thus costs one rotation
 * whatever k is, and never sets a bit twice.
 */
final class Placement {
    static final int PATTERNS = 256;

    private Placement() {}

    /** With a spacing of 4, all bits of a rotated pattern fall into one word of counters. */
    static long[] patterns(int bits, int spacing) {
        long[] patterns = new long[PATTERNS];
        long random = 0;
        for (int i = 0; i < PATTERNS; i++) {
            while (Long.bitCount(patterns[i]) < bits) {
                random = Mix.next(random);
                patterns[i] |= 1L << ((random >>> 58) & -spacing);
            }
        }
        return patterns;
    }

    static long lineOffset(long hash, long lines) {
        return Mix.scale(hash, lines) * Layout.LINE;
    }

    /** Two words need 24 bits, which the line's choice leaves free; more words need fresh ones. */
    static long draw(long hash, int words) {
        return words == 2 ? hash : Mix.mix(hash);
    }

    static long pattern(long[] patterns, long draw) {
        return patterns[(int) draw & (patterns.length - 1)];
    }

    /** The draw's bits for one word: its rotation in the low 6, then its place in the sector. */
    static int field(long draw, int word, int words) {
        return (int) (draw >>> (8 + word * (9 - Integer.numberOfTrailingZeros(words))));
    }

    static int wordOffset(int field, int word, int words) {
        int sectorBytes = Layout.LINE >>> Integer.numberOfTrailingZeros(words);
        return word * sectorBytes + ((field >>> 3) & (sectorBytes - Long.BYTES));
    }

    static long mask(long pattern, int field) {
        return Long.rotateRight(pattern, field);
    }
}
