package io.offsieve.internal.kind.bloom;

import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.memory.Words;

/**
 * The shape in which a key has one word, which starts at any byte. Overlapping unaligned words even out their loads, so one
 * does the work of two aligned words, in a tenth more space. Boost.Bloom calls this a stride.
 *
 * <p>These are functions so that a caller can keep their arguments in its own fields. Beyond the cache, every
 * instruction of a single call costs over half a nanosecond, since fewer calls then overlap (benchmark "bloom").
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

    /** The words start at {@code origin} of the whole table. */
    static void add(Words words, long origin, long wordStarts, int patternRow, long hash) {
        words.orUnaligned(offset(hash, wordStarts) - origin, Placement.mask(patternRow, hash, 0));
    }
}
