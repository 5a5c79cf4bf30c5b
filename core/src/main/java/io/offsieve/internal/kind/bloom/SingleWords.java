package io.offsieve.internal.kind.bloom;

import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.memory.Words;

/**
 * The two shapes in which a key has one word. An aligned word takes one atomic operation. An unaligned word may start at
 * any byte, and so takes two; but such words overlap, which evens out their loads and saves 7% of the space.
 * Boost.Bloom calls that a stride.
 *
 * <p>These methods are static so that a caller can keep their arguments in its own fields, which saves a load. That
 * matters on a table beyond the cache: each further instruction lets fewer calls overlap, and costs over half a
 * nanosecond (benchmark "bloom").
 */
final class SingleWords {
    private SingleWords() {}

    static long unalignedOffset(long hash, long wordStarts) {
        return Mix.scale(hash, wordStarts);
    }

    /** Returns zero if all of the hash's bits are set. */
    static long missingInUnaligned(Words words, long wordStarts, int patternRow, long hash) {
        return Placement.mask(patternRow, hash, 0) & ~words.get(unalignedOffset(hash, wordStarts));
    }

    static long missingInAligned(Words words, long bytes, int patternRow, long hash) {
        return Placement.mask(patternRow, hash, 0) & ~words.get(Placement.firstOffset(hash, bytes));
    }

    /** Sets the hash's bits. {@code words} may be a part of the table, which starts at its offset {@code origin}. */
    static void addToUnaligned(Words words, long origin, long wordStarts, int patternRow, long hash) {
        words.orUnaligned(unalignedOffset(hash, wordStarts) - origin, Placement.mask(patternRow, hash, 0));
    }

    static void addToAligned(Words words, long origin, long bytes, int patternRow, long hash) {
        words.or(Placement.firstOffset(hash, bytes) - origin, Placement.mask(patternRow, hash, 0));
    }
}
