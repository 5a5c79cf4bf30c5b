package io.offsieve.bloom;

import io.offsieve.internal.Mix;
import io.offsieve.internal.Words;

/**
 * The bits of a blocked Bloom filter, addressed by hash.
 *
 * <p>Bits are only ever set, each word atomically, so no add undoes another. A killed writer leaves some of one
 * key's bits, which can only cause false positives. See Putze, Sanders and Singler, "Cache-, hash- and
 * space-efficient Bloom filters" (2007), for blocks and patterns.
 */
public final class BloomTable {
    private final Words words;
    private final BloomLayout layout;
    private final long[] patterns;
    private final long lines;
    // Rates down to about 1e-3 take one pair of words. Passing that shape as a constant lets the JIT fold the loops.
    private final boolean onePair;

    public BloomTable(Words words, BloomLayout layout) {
        this.words = words;
        this.layout = layout;
        this.patterns = Placement.patterns(layout.bits(), layout.spacing());
        this.lines = layout.lines();
        this.onePair = layout.linesPerKey() == 1 && layout.words() == 2;
    }

    public Words words() {
        return words;
    }

    /** Returns zero if all of the hash's bits are set. */
    public long missing(long hash) {
        return onePair ? missingInPair(Placement.lineOffset(hash, lines), hash, 0, 2) : missingInAnyShape(hash);
    }

    private long missingInAnyShape(long firstHash) {
        int count = layout.words();
        long hash = firstHash;
        for (int left = layout.linesPerKey(); ; hash = Mix.next(hash)) {
            long missing = missingInLine(Placement.lineOffset(hash, lines), Placement.draw(hash, count), count);
            if (--left == 0 || missing != 0) {
                return missing;
            }
        }
    }

    private long missingInLine(long line, long draw, int count) {
        long missing = missingInPair(line, draw, 0, count);
        if (count > 2) {
            missing |= missingInPair(line, draw, 2, count);
        }
        if (count > 4) {
            missing |= missingInPair(line, draw, 4, count) | missingInPair(line, draw, 6, count);
        }
        return missing;
    }

    private long missingInPair(long line, long draw, int word, int count) {
        long pattern = Placement.pattern(patterns, draw);
        int first = Placement.field(draw, word, count);
        int second = Placement.field(draw, word + 1, count);
        return (Placement.mask(pattern, first) & ~words.get(line + Placement.wordOffset(first, word, count)))
                | (Placement.mask(pattern, second) & ~words.get(line + Placement.wordOffset(second, word + 1, count)));
    }

    public void add(long hash) {
        if (onePair) {
            long line = Placement.lineOffset(hash, lines);
            addToWord(line, hash, 0, 2);
            addToWord(line, hash, 1, 2);
        } else {
            addInAnyShape(hash);
        }
    }

    private void addInAnyShape(long firstHash) {
        int count = layout.words();
        long hash = firstHash;
        for (int left = layout.linesPerKey(); left > 0; left--, hash = Mix.next(hash)) {
            long line = Placement.lineOffset(hash, lines);
            long draw = Placement.draw(hash, count);
            for (int word = 0; word < count; word++) {
                addToWord(line, draw, word, count);
            }
        }
    }

    private void addToWord(long line, long draw, int word, int count) {
        int field = Placement.field(draw, word, count);
        words.or(
                line + Placement.wordOffset(field, word, count),
                Placement.mask(Placement.pattern(patterns, draw), field));
    }

    /** Loads a word of each of the hash's lines. */
    public long touch(long firstHash) {
        long seen = words.get(Placement.lineOffset(firstHash, lines));
        if (!onePair) {
            long hash = firstHash;
            for (int left = layout.linesPerKey(); left > 1; left--) {
                hash = Mix.next(hash);
                seen += words.get(Placement.lineOffset(hash, lines));
            }
        }
        return seen;
    }

    public Census census() {
        return Census.of(layout, words::get);
    }
}
