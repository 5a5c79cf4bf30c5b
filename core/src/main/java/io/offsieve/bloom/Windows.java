package io.offsieve.bloom;

import io.offsieve.internal.Mix;
import io.offsieve.internal.Words;

/**
 * The shape in which a key has one word, which starts at any byte. Overlapping windows even out their loads, so one
 * does the work of two aligned words, in a tenth more space. Boost.Bloom calls this a stride.
 *
 * <p>These are functions so that a caller can keep their arguments in its own fields. Beyond the cache, every
 * instruction of a single call costs over half a nanosecond, since fewer calls then overlap (benchmark "bloom").
 */
final class Windows {
    private Windows() {}

    static long offset(long hash, long windows) {
        return Mix.scale(hash, windows);
    }

    /** Returns zero if all of the hash's bits are set. */
    static long missing(Words words, long windows, int patternRow, long hash) {
        return Placement.mask(patternRow, hash, 0) & ~words.get(offset(hash, windows));
    }

    /** The words start at {@code origin} of the whole table. */
    static void add(Words words, long origin, long windows, int patternRow, long hash) {
        words.orUnaligned(offset(hash, windows) - origin, Placement.mask(patternRow, hash, 0));
    }
}
