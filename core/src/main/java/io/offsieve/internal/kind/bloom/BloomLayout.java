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
    // Users are promised at most 1.2 times the size of a classic Bloom filter. The table gets this much, and the header
    // the rest.
    private static final double SPACE_BUDGET = 1.185;
    // The promise about size holds only for more keys than this, so smaller tables may spend more space.
    private static final int SMALL_KEYS = 10_000;
    // A table of up to this many lines is so small that twice its space budget does not matter.
    private static final int TINY_LINES = 24;
    // A word holds 16 counters in place of 64 bits, so a counting filter needs more space for the same number of words
    // per key.
    private static final double COUNTER_SPACE_BUDGET = 1.35;
    private static final double TINY_BUDGET_FACTOR = 2;
    private static final double MIN_TINY_RATE = 1e-3;
    private static final double SMALL_BUDGET_FACTOR = 1.4;
    // In a small table, one line should not have to reach a rate below 10^-3.5, or about 3e-4.
    private static final double RATE_DIGITS_PER_LINE = 3.5;
    // Below this rate, one word per key would need far more space than the budget allows.
    private static final double MIN_UNALIGNED_RATE = 5e-3;
    // Users are promised at most 1.1 times their rate; this leaves a little of that for the model's own error.
    private static final double UNLUCKY_RATE_FACTOR = 1.08;
    // The search for a size stops within this fraction of the best one, which keeps planning quick.
    private static final int SIZE_PRECISION = 4096;
    // A shape that needs more than this many times the classic size, plus the extra lines, is not worth finding.
    private static final int SEARCH_FACTOR = 64;
    private static final int SEARCH_EXTRA_LINES = 1024;
    // The best number of bits per word is at most this far below the classic one.
    private static final int BITS_BELOW_CLASSIC = 2;
    static final int CELLS_PER_LINE = Limits.LINE * Byte.SIZE;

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

    /**
     * Chooses a layout. Each word of a key costs an atomic operation, so this takes the shape with the fewest words
     * that fits the space budget. If none fits, it takes the smallest.
     */
    public static BloomLayout plan(Request request, int spacing) {
        double classicLines = request.keys() * -Math.log(request.rate()) / (Math.log(2) * Math.log(2)) / CELLS_PER_LINE;
        Limits.requireFits(classicLines * Limits.LINE * spacing);
        double budget = classicLines * (spacing == BITS ? SPACE_BUDGET : COUNTER_SPACE_BUDGET);
        int fewestLines = 1;
        if (request.keys() <= SMALL_KEYS) {
            // A small table needs a wider margin against bad luck, which would otherwise cost it many more words.
            double tiny = request.rate() >= MIN_TINY_RATE ? Math.min(TINY_BUDGET_FACTOR * budget, TINY_LINES) : 0;
            budget = Math.max(tiny, budget < TINY_LINES ? budget : SMALL_BUDGET_FACTOR * budget);
            // If each line had to reach a very low rate, one crowded line could double the table's rate. So a key is
            // spread over more lines.
            fewestLines = (int) Math.ceil(-StrictMath.log10(request.rate()) / RATE_DIGITS_PER_LINE);
        }
        boolean mayBeUnaligned =
                spacing == BITS && classicLines >= MIN_UNALIGNED_LINES && request.rate() >= MIN_UNALIGNED_RATE;
        BloomLayout smallest = null;
        for (int linesPerKey = fewestLines; linesPerKey <= MAX_LINES_PER_KEY; linesPerKey++) {
            for (int words = linesPerKey > 2 ? 4 : linesPerKey == 1 && mayBeUnaligned ? 1 : 2; words <= 8; words *= 2) {
                double classicBits = -Math.log(request.rate()) / Math.log(2) / (linesPerKey * words);
                int most = Math.clamp((long) Math.ceil(classicBits), 1, MAX_BITS);
                for (int bits = Math.max(1, most - BITS_BELOW_CLASSIC); bits <= most; bits++) {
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
        long high = Math.min(limit, SEARCH_FACTOR * low + SEARCH_EXTRA_LINES);
        if (high < low || !withLines(high).meets(request)) {
            return null;
        }
        while (high - low > low / SIZE_PRECISION) {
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
        return model.rate() <= request.tableRate() && model.unluckyRate() <= UNLUCKY_RATE_FACTOR * request.tableRate();
    }

    private BloomLayout withLines(long count) {
        return new BloomLayout(count, linesPerKey, words, bits, spacing);
    }

    boolean isUnaligned() {
        return words == 1;
    }

    /** Returns the number of bytes at which an unaligned word can start. */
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
