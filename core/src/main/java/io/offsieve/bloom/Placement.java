package io.offsieve.bloom;

import io.offsieve.internal.Layout;
import io.offsieve.internal.Mix;

/**
 * Which cells a hash selects. Part of the file format.
 *
 * <p>The hash's high bits pick a key's first word. The draw picks one of 256 patterns with exactly k bits set, a
 * rotation of it for each word, and for each further word a place in another sector of the same line. A mask thus
 * costs one rotation whatever k is, and never sets a bit twice.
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

    static long firstOffset(long hash, long tableBytes) {
        return Mix.scale(hash, tableBytes) & -Long.BYTES;
    }

    /** Overlapping windows even out their loads, so one does the work of two aligned words in a tenth more space. */
    static long windowOffset(long hash, long tableBytes) {
        return Mix.scale(hash, tableBytes - (Long.BYTES - 1));
    }

    /** Two words need 22 bits, which the first word's choice leaves free; more words need fresh ones. */
    static long draw(long hash, int words) {
        return words == 2 ? hash : Mix.mix(hash);
    }

    static long pattern(long[] patterns, long draw) {
        return patterns[(int) draw & (patterns.length - 1)];
    }

    static long offset(long first, long draw, int word, int words) {
        if (word == 0) {
            return first;
        }
        long sectorBytes = (long) Layout.LINE >>> Integer.numberOfTrailingZeros(words);
        return first ^ (word * sectorBytes | ((draw >>> (3 + 6 * words + 2 * word)) & (sectorBytes - Long.BYTES)));
    }

    /** Only its low 6 bits count. */
    static int rotation(long draw, int word) {
        return (int) (draw >>> (8 + 6 * word));
    }
}
