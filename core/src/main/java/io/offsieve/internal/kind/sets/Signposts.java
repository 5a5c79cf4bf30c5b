package io.offsieve.internal.kind.sets;

import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Words;
import java.util.Arrays;

/**
 * The starts of evenly spaced buckets, in an array that is small enough for the cache. A single look-up guesses its
 * bucket's place from them, and loads the lines around the guess while it waits for the directory. So its two cache
 * misses overlap (benchmark "sets"). No answer depends on the guess.
 */
final class Signposts {
    private static final int SPACING_BITS = 5;
    private static final int MAX_POSTS_BITS = 19;

    private final Words words;
    private final int spacingBits;
    private final long[] starts;

    Signposts(Words words, BucketReader buckets, long count) {
        this.words = words;
        this.spacingBits = Math.max(SPACING_BITS, Long.SIZE - Long.numberOfLeadingZeros(count) - MAX_POSTS_BITS);
        this.starts = new long[(int) (count >>> spacingBits) + 2];
        // The bounds keep every load around a guess within the body, whatever the directory says.
        long last = words.bytes() - 2L * Limits.LINE - Long.BYTES;
        Arrays.setAll(
                starts,
                post -> Math.clamp(buckets.start(Math.min(count, (long) post << spacingBits)), Limits.LINE, last));
    }

    /** Loads the lines where a bucket probably lies, and returns a value that depends on the loads. */
    long touchNear(long bucket) {
        int post = (int) (bucket >>> spacingBits);
        long past = bucket - ((long) post << spacingBits);
        long guess = starts[post] + (((starts[post + 1] - starts[post]) * past) >> spacingBits);
        return words.get(guess - Limits.LINE)
                + words.getByte(guess)
                + words.getByte(guess + Limits.LINE)
                + words.getByte(guess + 2L * Limits.LINE);
    }
}
