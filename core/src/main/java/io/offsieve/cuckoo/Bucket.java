package io.offsieve.cuckoo;

import io.offsieve.internal.Bits;

/**
 * Reads and rewrites a bucket, which is one word so that one compare-and-set changes it.
 *
 * <pre>
 * | pinned: 1 bit | prefixes, in unary | remainder s-1 | ... | remainder 0 |
 * </pre>
 *
 * A fingerprint is a small prefix and a remainder. Entries are kept in order of prefix, and entry i with prefix q
 * sets bit {@code q + i} of the unary field. That saves what the order would waste: five fingerprints of 13.2 bits
 * fit into 63. The coding is that of Bercea and Even's pocket dictionary.
 */
final class Bucket {
    static final long PINNED = Long.MIN_VALUE;

    final int slots;
    private final int width;
    private final int laneBits;
    private final long laneOnes;
    private final long laneTops;
    private final long laneRests;
    private final long remainderMask;
    private final int inverseWidth;

    Bucket(CuckooLayout layout) {
        slots = layout.slots();
        width = layout.remainderBits();
        laneBits = slots * width;
        remainderMask = Bits.low(width);
        laneOnes = Bits.low(laneBits) / remainderMask;
        laneTops = laneOnes << (width - 1);
        laneRests = laneTops - laneOnes;
        inverseWidth = (1 << 16) / width;
    }

    static boolean isPinned(long word) {
        return word < 0;
    }

    private long prefixes(long word) {
        return (word & ~PINNED) >>> laneBits;
    }

    int size(long word) {
        return Long.bitCount(prefixes(word));
    }

    /** Whether writers could have made this word: few enough entries, prefixes in range, and the other lanes clear. */
    boolean isWellFormed(long word) {
        int size = size(word);
        return size <= slots
                && prefixes(word) >>> (63 - laneBits - slots + size) == 0
                && (word & Bits.low(laneBits)) >>> (size * width) == 0;
    }

    boolean hasRoom(long word) {
        return size(word) < slots;
    }

    /** The top bit of each lane whose remainder is the fingerprint's. */
    long candidates(long word, long fingerprint) {
        long differences = word ^ ((fingerprint & remainderMask) * laneOnes);
        return ~(((differences & laneRests) + laneRests) | differences) & laneTops;
    }

    private int firstLane(long candidates) {
        return (Long.numberOfTrailingZeros(candidates) * inverseWidth) >>> 16;
    }

    /** Returns 1 if the first candidate has the fingerprint's prefix too, and otherwise 0, without a branch. */
    int confirmsFirst(long word, long candidates, long fingerprint) {
        int lane = firstLane(candidates);
        long upToItsBit = word >>> laneBits << (63 - lane - (int) (fingerprint >>> width));
        return Bits.oneIfZero((Long.bitCount(upToItsBit) ^ (lane + 1)) | (~upToItsBit >>> 63));
    }

    /** Returns the lane of the fingerprint, or -1. */
    int find(long word, long fingerprint) {
        for (long rest = candidates(word, fingerprint); rest != 0; rest &= rest - 1) {
            if (confirmsFirst(word, rest, fingerprint) != 0) {
                return firstLane(rest);
            }
        }
        return -1;
    }

    boolean holds(long word, long fingerprint) {
        return find(word, fingerprint) >= 0;
    }

    int copies(long word, long fingerprint) {
        int copies = 0;
        for (long rest = candidates(word, fingerprint); rest != 0; rest &= rest - 1) {
            copies += confirmsFirst(word, rest, fingerprint);
        }
        return copies;
    }

    long fingerprint(long word, int lane) {
        long prefix = (long) Bits.select(prefixes(word), lane) - lane;
        return prefix << width | ((word >>> (lane * width)) & remainderMask);
    }

    /** The word must have room. */
    long with(long word, long fingerprint) {
        int prefix = (int) (fingerprint >>> width);
        long prefixes = prefixes(word);
        // The clear bit of this rank ends the entries whose prefix is no higher.
        int bit = Bits.select(~prefixes, prefix);
        int at = (bit - prefix) * width;
        long lanes = opened(word & Bits.low(laneBits), at, width) | (fingerprint & remainderMask) << at;
        return (word & PINNED) | (opened(prefixes, bit, 1) | 1L << bit) << laneBits | lanes;
    }

    /** The lane must hold this fingerprint. */
    long without(long word, int lane, long fingerprint) {
        long prefixes = closed(prefixes(word), lane + (int) (fingerprint >>> width), 1);
        return (word & PINNED) | prefixes << laneBits | closed(word & Bits.low(laneBits), lane * width, width);
    }

    private static long opened(long bits, int at, int gap) {
        return (bits & Bits.low(at)) | (bits & ~Bits.low(at)) << gap;
    }

    private static long closed(long bits, int at, int gap) {
        return (bits & Bits.low(at)) | ((bits >>> gap) & ~Bits.low(at));
    }
}
