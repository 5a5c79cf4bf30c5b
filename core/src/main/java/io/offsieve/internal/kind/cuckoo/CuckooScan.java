package io.offsieve.internal.kind.cuckoo;

import io.offsieve.internal.filter.TableSample;
import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Words;
import java.util.function.LongToIntFunction;

/** What one pass over a cuckoo filter's buckets finds. */
final class CuckooScan {
    // Finding a repeated entry takes a cache miss, and there are few, so they are counted in this many buckets.
    private static final int SAMPLED_BUCKETS = 1 << 13;

    private final Bucket codec;
    private long entries;
    private long slotsOfCounts;
    private double repeats;
    private final long distinctEntries;

    /** {@code repeatedEntries} gives the entries of a bucket that repeat one that comes before them in the table. */
    CuckooScan(Words words, Bucket codec, long buckets, Stash stash, LongToIntFunction repeatedEntries) {
        this.codec = codec;
        this.entries = stash.size();
        this.repeats = (double) (stash.totalWeight() - entries);
        long[] piece = Words.newPiece(buckets * Long.BYTES);
        long end = CuckooLayout.BUCKETS_AT + buckets * Long.BYTES;
        for (long start = CuckooLayout.BUCKETS_AT; start < end; start += Words.PIECE_BYTES) {
            addPiece(piece, words.copy(start, end, piece));
        }
        TableSample sample = new TableSample(buckets, SAMPLED_BUCKETS);
        long repeated = 0;
        for (long bucket = 0; bucket < buckets; bucket += sample.stride()) {
            repeated += repeatedEntries.applyAsInt(bucket);
        }
        this.distinctEntries = Math.max(0, entries - repeated * buckets / sample.size());
    }

    private void addPiece(long[] piece, int count) {
        for (int i = 0; i < count; i++) {
            // A pinned entry has lost its weight, and counts once.
            if (!Bucket.isPlain(piece[i]) && !codec.isPinned(piece[i])) {
                addCounts(piece[i]);
            }
        }
        long prefixField = codec.prefixField();
        for (int i = 0; i < count; i++) {
            piece[i] &= prefixField;
        }
        entries += Bits.count(piece, count);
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
