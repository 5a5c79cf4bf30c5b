package io.offsieve.internal.kind.cuckoo;

import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Words;

/**
 * A few words for the keys that no chain of moves can place (Kirsch, Mitzenmacher and Wieder, 2009). Even within the
 * capacity, some keys may by chance share too few buckets: 100 keys at a rate of 1e-9 meet that about once in 200,000
 * adds. Such knots are rare and last only until one of their keys is removed, so nine at once are out of reach.
 *
 * <pre>
 * | weight | the lower of the two buckets | fingerprint |
 * </pre>
 *
 * A word names its entry in full, so it errs no more than a bucket does. It is 0 when free, and one compare-and-set
 * changes it. {@link CuckooTable} tells readers when to look here.
 */
final class Stash {
    static final int WORDS = 8;

    private final Words words;
    private final long start;
    private final long end;
    private final int fingerprintBits;
    private final int nameBits;

    Stash(Words words, CuckooLayout layout) {
        this.words = words;
        this.fingerprintBits = Long.SIZE - Long.numberOfLeadingZeros(layout.fingerprints() - 1);
        this.nameBits = fingerprintBits + Long.SIZE - Long.numberOfLeadingZeros(layout.buckets() - 1);
        this.start = layout.stashAt();
        // Names are too long only in tables of billions of buckets, which are far too large to form a knot.
        this.end = start + (nameBits < Long.SIZE - 1 ? layout.stashBytes() : 0);
    }

    boolean exists() {
        return end > start;
    }

    long name(long home, long away, long fingerprint) {
        return Math.min(home, away) << fingerprintBits | fingerprint;
    }

    private long weightOf(long word, long name) {
        return (word & Bits.low(nameBits)) == name ? word >>> nameBits : 0;
    }

    boolean holds(long name) {
        boolean found = false;
        for (long at = start; at < end; at += Long.BYTES) {
            found |= weightOf(words.get(at), name) != 0;
        }
        return found;
    }

    /** Adds a weight of 1, to the entry's own word if it has one with room. */
    boolean tryAdd(long name) {
        while (true) {
            long chosen = -1;
            long seen = 0;
            for (long at = start; at < end && seen == 0; at += Long.BYTES) {
                long word = words.getAcquire(at);
                boolean hasRoom = weightOf(word, name) != 0 && weightOf(word, name) < -1L >>> nameBits;
                if (hasRoom || (word == 0 && chosen < 0)) {
                    chosen = at;
                    seen = word;
                }
            }
            if (chosen < 0 || words.replace(chosen, seen, (seen | name) + (1L << nameBits))) {
                return chosen >= 0;
            }
        }
    }

    /** Returns the weight that the stash did not have. */
    long take(long name, long weight) {
        long left = weight;
        for (long at = start; at < end && left > 0; at += Long.BYTES) {
            long word = words.get(at);
            long present = weightOf(word, name);
            long taken = Math.min(left, present);
            if (taken > 0 && words.replace(at, word, taken == present ? 0 : word - (taken << nameBits))) {
                left -= taken;
            }
        }
        return left;
    }

    int size() {
        int size = 0;
        for (long at = start; at < end; at += Long.BYTES) {
            size += words.get(at) == 0 ? 0 : 1;
        }
        return size;
    }

    long totalWeight() {
        long total = 0;
        for (long at = start; at < end; at += Long.BYTES) {
            total += words.get(at) >>> nameBits;
        }
        return total;
    }

    void clear() {
        words.zero(start, end);
    }
}
