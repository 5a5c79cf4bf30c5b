package io.offsieve.internal.kind.bloom;

import io.offsieve.MembershipFilter;
import io.offsieve.internal.filter.Layout;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Limits;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The geometry of a blocked Bloom filter, and its sizing.
 *
 * @param lines 512-cell lines in the table
 * @param linesPerKey lines that one key touches
 * @param words words of each such line that it touches, one from each equal sector: 2, 4 or 8. Or 1, for a single
 *     <i>unaligned word</i>: a word that starts at any byte of the table
 * @param bits cells that it sets in each such word
 * @param spacing the distance between the cells that one mask can hold: {@link #BITS}, or {@link #COUNTERS} for the
 *     table of a counting filter and its exports
 */
public record BloomLayout(long lines, int linesPerKey, int words, int bits, int spacing)
        implements Layout, Serializable {
    public static final int BITS = 1;
    public static final int COUNTERS = 4;

    private static final int MAX_LINES_PER_KEY = 6;
    static final int MAX_BITS = 8;
    // In a smaller table, the rate of unaligned words varies too much from one set of keys to the next.
    private static final int MIN_UNALIGNED_LINES = 256;
    // The promise is 1.2 times the classic size; the rest is for the header.
    private static final double SPACE_BUDGET = 1.185;
    // The promise starts above this.
    private static final int SMALL_KEYS = 10_000;
    private static final int TINY_LINES = 24;
    // A counter word holds 16 cells, not 64, so few words cost more space.
    private static final double COUNTER_SPACE_BUDGET = 1.35;

    public BloomLayout {
        Limits.require("lines", lines, 1, Limits.MAX_BYTES / Limits.LINE);
        Limits.require("lines per key", linesPerKey, 1, MAX_LINES_PER_KEY);
        Limits.require("bits per word", bits, 1, MAX_BITS);
        if (spacing != BITS && spacing != COUNTERS) {
            throw new IllegalArgumentException("spacing must be 1 or 4, but is " + spacing);
        }
        if (words != 2 && words != 4 && words != 8 && (words != 1 || linesPerKey != 1 || spacing != BITS)) {
            throw new IllegalArgumentException(
                    "words per line must be 2, 4 or 8, or 1 for an unaligned word of bits, but is " + words);
        }
    }

    public static BloomLayout of(long[] fields) {
        return new BloomLayout(
                fields[0],
                Math.toIntExact(fields[1]),
                Math.toIntExact(fields[2]),
                Math.toIntExact(fields[3]),
                Math.toIntExact(fields[4]));
    }

    /** Each word costs an atomic operation, so this takes the fewest that fit the budget, or else the least space. */
    public static BloomLayout plan(Request request, int spacing) {
        double classicLines = request.keys() * -Math.log(request.rate()) / (Math.log(2) * Math.log(2)) / 512;
        Limits.requireFits(classicLines * Limits.LINE * spacing);
        double budget = classicLines * (spacing == BITS ? SPACE_BUDGET : COUNTER_SPACE_BUDGET);
        int fewestLines = 1;
        if (request.keys() <= SMALL_KEYS) {
            // A small table needs a wider margin against bad luck, which would otherwise cost it many more words.
            double tiny = request.rate() >= 1e-3 ? Math.min(2 * budget, TINY_LINES) : 0;
            budget = Math.max(tiny, budget < TINY_LINES ? budget : 1.4 * budget);
            // Where a line must pass under 3e-4 of its queries, a single crowded one could double the table's rate.
            fewestLines = (int) Math.ceil(-StrictMath.log10(request.rate()) / 3.5);
        }
        boolean mayBeUnaligned = spacing == BITS && classicLines >= MIN_UNALIGNED_LINES && request.rate() >= 5e-3;
        BloomLayout smallest = null;
        for (int linesPerKey = fewestLines; linesPerKey <= MAX_LINES_PER_KEY; linesPerKey++) {
            for (int words = linesPerKey > 2 ? 4 : linesPerKey == 1 && mayBeUnaligned ? 1 : 2; words <= 8; words *= 2) {
                // The best bit count lies just below the classic one.
                double classicBits = -Math.log(request.rate()) / Math.log(2) / (linesPerKey * words);
                int most = Math.clamp((long) Math.ceil(classicBits), 1, MAX_BITS);
                for (int bits = Math.max(1, most - 2); bits <= most; bits++) {
                    long limit = smallest == null ? Limits.MAX_BYTES / Limits.LINE : smallest.lines - 1;
                    BloomLayout fitted =
                            new BloomLayout(1, linesPerKey, words, bits, spacing).fit(request, classicLines, limit);
                    smallest = fitted == null ? smallest : fitted;
                }
                if (smallest != null && smallest.lines <= budget) {
                    return smallest;
                }
            }
        }
        if (smallest == null) {
            throw request.unreachable();
        }
        return smallest;
    }

    /** Returns this shape with the fewest lines that meet the request, if {@code limit} lines do. */
    private @Nullable BloomLayout fit(Request request, double classicLines, long limit) {
        long low = Math.max(1, (long) classicLines);
        long high = Math.min(limit, 64 * low + 1024);
        if (high < low || !withLines(high).meets(request)) {
            return null;
        }
        // A 4096th of the size is close enough, and keeps planning quick.
        while (high - low > low / 4096) {
            long middle = (low + high) >>> 1;
            if (withLines(middle).meets(request)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return withLines(high);
    }

    private boolean meets(Request request) {
        BloomModel model = BloomModel.of(this, request.keys());
        return model.rate() <= request.tableRate() && model.unluckyRate() <= 1.08 * request.tableRate();
    }

    private BloomLayout withLines(long count) {
        return new BloomLayout(count, linesPerKey, words, bits, spacing);
    }

    boolean isUnaligned() {
        return words == 1;
    }

    /** The bytes at which an unaligned word can start. */
    long wordStarts() {
        return bodyBytes() - (Long.BYTES - 1);
    }

    public int patternRow() {
        return Placement.row(bits, spacing);
    }

    public int cellsPerKey() {
        return linesPerKey * words * bits;
    }

    public boolean isPair() {
        return linesPerKey == 1 && words == 2;
    }

    /** The cells among which a key's cells in one word are chosen. */
    int cellsPerWord() {
        return Long.SIZE / spacing;
    }

    @Override
    public long[] fields() {
        return new long[] {lines, linesPerKey, words, bits, spacing};
    }

    @Override
    public long bodyBytes() {
        return lines * Limits.LINE;
    }

    @Override
    public double rate(long keys) {
        return BloomModel.of(this, keys).rate();
    }

    @Override
    public int cacheLines() {
        return linesPerKey;
    }

    @Override
    public MembershipFilter attach(StoredFilter stored) {
        return BlockedBloom.over(stored, this);
    }

    @Override
    public String toString() {
        return lines + " lines; a key takes "
                + (isUnaligned() ? "1 unaligned word" : linesPerKey + " x " + words + " words") + " x " + bits
                + (spacing == BITS ? " bits" : " spaced cells");
    }
}
