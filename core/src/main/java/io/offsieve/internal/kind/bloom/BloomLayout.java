package io.offsieve.internal.kind.bloom;

import io.offsieve.MembershipFilter;
import io.offsieve.internal.filter.Layout;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Limits;
import java.io.Serializable;

/**
 * The geometry of a blocked Bloom filter.
 *
 * @param lines 512-cell lines in the table
 * @param linesPerKey lines that one key touches
 * @param words words of each such line that it touches, one from each equal sector: 2, 4 or 8. Or 1, for a key that has
 *     a single word
 * @param bits cells that it sets in each such word
 * @param spacing the distance between the cells that one mask can hold: {@link #BITS}, or {@link #COUNTERS} for the
 *     table of a counting filter and its exports
 * @param alignedWord whether a key's single word starts at a multiple of 8 bytes, so that one atomic operation sets it.
 *     If not, it is an <i>unaligned word</i>, which starts at any byte of the table
 */
public record BloomLayout(long lines, int linesPerKey, int words, int bits, int spacing, boolean alignedWord)
        implements Layout, Serializable {
    public static final int BITS = 1;
    public static final int COUNTERS = 4;

    static final int MAX_LINES_PER_KEY = 6;
    static final int MAX_BITS = 8;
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
                    "words per line must be 2, 4 or 8, or 1 for a single word of bits, but is " + words);
        }
        if (alignedWord && words != 1) {
            throw new IllegalArgumentException("only a single word can be marked as aligned");
        }
    }

    /** A shape other than the single aligned word. */
    public BloomLayout(long lines, int linesPerKey, int words, int bits, int spacing) {
        this(lines, linesPerKey, words, bits, spacing, false);
    }

    public static BloomLayout of(long[] fields) {
        return new BloomLayout(
                fields[0],
                Math.toIntExact(fields[1]),
                Math.toIntExact(fields[2]),
                Math.toIntExact(fields[3]),
                Math.toIntExact(fields[4]),
                Limits.require("the mark of an aligned word", fields[5], 0, 1) == 1);
    }

    BloomLayout withLines(long count) {
        return new BloomLayout(count, linesPerKey, words, bits, spacing, alignedWord);
    }

    boolean isUnaligned() {
        return words == 1 && !alignedWord;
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
        return new long[] {lines, linesPerKey, words, bits, spacing, alignedWord ? 1 : 0};
    }

    @Override
    public int formatVersion() {
        return alignedWord ? 2 : 1;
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
                + (alignedWord ? "1 word" : isUnaligned() ? "1 unaligned word" : linesPerKey + " x " + words + " words")
                + " x " + bits
                + (spacing == BITS ? " bits" : " spaced cells");
    }
}
