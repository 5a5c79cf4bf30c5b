package io.offsieve.internal.kind.bloom;

import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.memory.Words;

/**
 * The shape in which a key has one word, which may start at any byte. Such words overlap, which evens out their loads.
 * So one of them does the work of two aligned words, in a tenth more space. Boost.Bloom calls this a stride.
 *
 * <p>These methods are static so that a caller can keep their arguments in its own fields, which saves a load. That
 * matters on a table beyond the cache: each further instruction lets fewer calls overlap, and costs over half a
 * nanosecond (benchmark "bloom").
 */
final class UnalignedWords {
    private UnalignedWords() {}

    static long offset(long hash, long wordStarts) {
        return Mix.scale(hash, wordStarts);
    }

    /** Returns zero if all of the hash's bits are set. */
    static long missing(Words words, long wordStarts, int patternRow, long hash) {
        return Placement.mask(patternRow, hash, 0) & ~words.get(offset(hash, wordStarts));
    }

    /** Sets the hash's bits. {@code words} may be a part of the table, which starts at its offset {@code origin}. */
    static void add(Words words, long origin, long wordStarts, int patternRow, long hash) {
        words.orUnaligned(offset(hash, wordStarts) - origin, Placement.mask(patternRow, hash, 0));
    }
}
