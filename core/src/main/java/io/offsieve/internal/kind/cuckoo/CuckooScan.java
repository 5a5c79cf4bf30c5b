package io.offsieve.internal.kind.cuckoo;

import io.offsieve.internal.filter.TableSample;
import io.offsieve.internal.memory.Words;
import java.util.function.LongToIntFunction;

/** What one pass over a cuckoo filter's buckets finds. */
final class CuckooScan {
    // Finding a repeated entry takes a cache miss, and there are few, so they are counted in this many buckets.
    private static final int SAMPLED_BUCKETS = 1 << 13;
    private static final int PIECE_BUCKETS = Words.SCAN_BYTES / Long.BYTES;

    private final Words words;
    private final Bucket codec;
    private long entries;
    private long slotsOfCounts;
    private double repeats;
    private final long distinctEntries;

    /** {@code repeatedEntries} gives the entries of a bucket that repeat one that comes before them in the table. */
    CuckooScan(Words words, Bucket codec, long buckets, Stash stash, LongToIntFunction repeatedEntries) {
        this.words = words;
        this.codec = codec;
        this.entries = stash.size();
        this.repeats = (double) (stash.totalWeight() - entries);
        for (long first = 0; first < buckets; first += PIECE_BUCKETS) {
            addPiece(CuckooLayout.BUCKETS_AT + first * Long.BYTES, (int) Math.min(PIECE_BUCKETS, buckets - first));
        }
        TableSample sample = new TableSample(buckets, SAMPLED_BUCKETS);
        long repeated = 0;
        for (long bucket = 0; bucket < buckets; bucket += sample.stride()) {
            repeated += repeatedEntries.applyAsInt(bucket);
        }
        this.distinctEntries = Math.max(0, entries - repeated * buckets / sample.size());
    }

    private void addPiece(long start, int count) {
        long end = start + (long) count * Long.BYTES;
        entries += words.countBits(start, end, codec.prefixField());
        for (int i = nextFlagged(start, 0, count); i < count; i = nextFlagged(start, i + 1, count)) {
            long word = words.get(start + (long) i * Long.BYTES);
            // A pinned entry has lost its weight, and counts once.
            if (!codec.isPinned(word)) {
                addCounts(word);
            }
        }
    }

    /** A loop of its own, since one that makes a call must repeat the segment's checks for every word. */
    private int nextFlagged(long start, int from, int count) {
        int i = from;
        while (i < count && Bucket.isPlain(words.get(start + (long) i * Long.BYTES))) {
            i++;
        }
        return i;
    }

    private void addCounts(long word) {
        slotsOfCounts += codec.usedSlots(word) - codec.size(word);
        for (int lane = 0; lane < codec.size(word); lane++) {
            repeats += (double) (codec.weight(word, lane) - 1);
        }
    }

    long usedSlots() {
        return entries + slotsOfCounts;
    }

    long distinctEntries() {
        return distinctEntries;
    }

    /** Returns the adds that have not been removed. */
    double totalWeight() {
        return entries + repeats;
    }
}
