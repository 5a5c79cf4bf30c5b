package io.offsieve.bloom;

import io.offsieve.CountingBloomFilter;
import io.offsieve.FilterKind;
import io.offsieve.FilterStats;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.AbstractRemovableFilter;
import io.offsieve.internal.Access;
import io.offsieve.internal.Bits;
import io.offsieve.internal.Derivable;
import io.offsieve.internal.Draft;
import io.offsieve.internal.Header;
import io.offsieve.internal.Image;
import io.offsieve.internal.Mix;
import io.offsieve.internal.Request;
import io.offsieve.internal.Words;

/**
 * A {@link CountingBloomFilter}.
 *
 * <p>Each word of the Bloom layout becomes four words of 16 counters: bit {@code 4t + j} is counter t of word j.
 * The layout's masks have their bits four apart, so a mask falls into one counter word and, shifted down by j, is
 * the very number to add. One compare-and-set thus updates all of a key's counters in that word, and the non-zero
 * counters are, bit for bit, a Bloom filter that can be shipped.
 *
 * <p>Invariant: a counter is stuck at 15, or is at least the number of live keys on it. An add raises its counters
 * before it returns, and a remove lowers only what an add raised. A killed writer leaves some too high.
 */
final class CountingBloom extends AbstractRemovableFilter implements CountingBloomFilter, Derivable {
    private static final long UNITS = 0x1111111111111111L;
    private static final int STUCK = 15;

    private enum Step {
        TEST,
        RAISE,
        LOWER,
        COUNT
    }

    private final BloomLayout layout;
    private final int patternRow;
    private final long bloomBytes;
    private final boolean onePair;

    CountingBloom(Image image, BloomLayout layout) {
        super(image);
        this.layout = layout;
        this.patternRow = layout.patternRow();
        this.bloomBytes = layout.bodyBytes();
        this.onePair = layout.isPair();
    }

    @Override
    public boolean mightContain(long key) {
        words.beginRead();
        return missing(hash(key)) == 0;
    }

    @Override
    public void add(long key) {
        words.beginWrite();
        change(hash(key), 1);
    }

    @Override
    public boolean remove(long key) {
        words.beginWrite();
        long hash = hash(key);
        if (missing(hash) != 0) {
            return false;
        }
        change(hash, -1);
        return true;
    }

    @Override
    public int estimateCount(long key) {
        words.beginRead();
        return STUCK - Long.SIZE + Long.numberOfLeadingZeros(visitAnyShape(hash(key), Step.COUNT));
    }

    private long missing(long hash) {
        return onePair
                ? missingInPair(Placement.firstOffset(hash, bloomBytes), hash, 0, 2)
                : visitAnyShape(hash, Step.TEST);
    }

    private void change(long hash, int delta) {
        if (onePair) {
            changePair(Placement.firstOffset(hash, bloomBytes), hash, 0, 2, delta);
        } else {
            visitAnyShape(hash, delta > 0 ? Step.RAISE : Step.LOWER);
        }
    }

    private long missingInPair(long start, long draw, int word, int count) {
        return missing(offset(start, draw, word, count), units(draw, word))
                | missing(offset(start, draw, word + 1, count), units(draw, word + 1));
    }

    private void changePair(long start, long draw, int word, int count, int delta) {
        long first = offset(start, draw, word, count);
        long second = offset(start, draw, word + 1, count);
        // Reading both first overlaps their cache misses; a read would wait for the atomic before it.
        long seenFirst = words.get(first);
        long seenSecond = words.get(second);
        change(first, seenFirst, units(draw, word), delta);
        change(second, seenSecond, units(draw, word + 1), delta);
    }

    /** Takes a step on each pair of the hash's words, and returns the OR of the results. */
    private long visitAnyShape(long firstHash, Step step) {
        int count = layout.words();
        long result = 0;
        long hash = firstHash;
        for (int left = layout.linesPerKey(); left > 0; left--, hash = Mix.next(hash)) {
            long start = Placement.firstOffset(hash, bloomBytes);
            long draw = Placement.draw(hash, count);
            // Constants for the sector let the JIT fold its arithmetic (benchmark "matrix").
            if (count == 2) {
                result |= visitPair(start, draw, 0, 2, step);
            } else if (count == 4) {
                result |= visitPair(start, draw, 0, 4, step) | visitPair(start, draw, 2, 4, step);
            } else {
                for (int word = 0; word < 8; word += 2) {
                    result |= visitPair(start, draw, word, 8, step);
                }
            }
        }
        return result;
    }

    private long visitPair(long start, long draw, int word, int count, Step step) {
        if (step == Step.TEST) {
            return missingInPair(start, draw, word, count);
        }
        if (step == Step.COUNT) {
            return headroom(offset(start, draw, word, count), units(draw, word))
                    | headroom(offset(start, draw, word + 1, count), units(draw, word + 1));
        }
        changePair(start, draw, word, count, step == Step.RAISE ? 1 : -1);
        return 0;
    }

    private static long offset(long start, long draw, int word, int count) {
        return Placement.offset(start, draw, word, count) * BloomLayout.COUNTERS
                + (-Placement.rotation(draw, word) & 3L) * Long.BYTES;
    }

    /** A one in each of the key's counters in this word. */
    private long units(long draw, int word) {
        return Long.rotateRight(Placement.pattern(patternRow, draw), (Placement.rotation(draw, word) + 3) & -4);
    }

    private long missing(long offset, long units) {
        return units & ~nonZero(words.get(offset));
    }

    /** In unary, how far the lowest of the counters is below 15, so that OR takes the greatest. */
    private long headroom(long offset, long units) {
        long counters = words.get(offset);
        long unary = 0;
        for (long rest = units; rest != 0; rest &= rest - 1) {
            unary |= Bits.low(STUCK - ((int) (counters >>> Long.numberOfTrailingZeros(rest)) & STUCK));
        }
        return unary;
    }

    private void change(long offset, long firstSeen, long units, int delta) {
        for (long seen = firstSeen; ; seen = words.getVolatile(offset)) {
            long free = units & nonZero(~seen);
            long changed = delta > 0 ? seen + free : seen - (free & nonZero(seen));
            if (changed == seen || words.replace(offset, seen, changed)) {
                return;
            }
        }
    }

    private static long nonZero(long counters) {
        long pairs = counters | counters >>> 2;
        return (pairs | pairs >>> 1) & UNITS;
    }

    private long bloomWord(long offset) {
        long bits = 0;
        for (int j = 0; j < BloomLayout.COUNTERS; j++) {
            bits |= nonZero(words.get(offset * BloomLayout.COUNTERS + (long) j * Long.BYTES)) << j;
        }
        return bits;
    }

    @Override
    protected long touch(long[] hashes, int count) {
        long seen = 0;
        int wordsPerLine = layout.words();
        for (int line = 0; line < layout.linesPerKey(); line++) {
            for (int i = 0; i < count; i++) {
                hashes[STAGE + i] = line == 0 ? hashes[i] : Mix.next(hashes[STAGE + i]);
                hashes[2 * STAGE + i] = Placement.draw(hashes[STAGE + i], wordsPerLine);
            }
            // Word by word, since a loop over one key's words is too long to keep many misses in flight.
            for (int word = 0; word < wordsPerLine; word++) {
                for (int i = 0; i < count; i++) {
                    seen += words.get(offset(
                            Placement.firstOffset(hashes[STAGE + i], bloomBytes),
                            hashes[2 * STAGE + i],
                            word,
                            wordsPerLine));
                }
            }
        }
        return seen;
    }

    @Override
    protected int selectStage(long[] hashes, int count, int first, int[] hits, int found) {
        prefetch(hashes, count);
        int total = found;
        for (int i = 0; i < count; i++) {
            hits[total] = first + i;
            total += Bits.oneIfZero(missing(hashes[i]));
        }
        return total;
    }

    @Override
    protected int addStage(long[] hashes, int count) {
        for (int i = 0; i < count; i++) {
            change(hashes[i], 1);
        }
        return count;
    }

    @Override
    public void union(MembershipFilter other) {
        words.beginWrite();
        Words source = compatible(other, CountingBloom.class).words;
        for (long offset = 0; offset < words.bytes(); offset += Long.BYTES) {
            for (long rest = source.get(offset); rest != 0; rest -= nonZero(rest)) {
                change(offset, words.get(offset), nonZero(rest), 1);
            }
        }
    }

    @Override
    public Draft derive() {
        words.beginRead();
        Request request = image.request();
        return new Draft(Header.of(request.resized(FilterKind.BLOOM, request.keys(), request.rate()), layout), body -> {
            Words bits = new Words(body, Access.SINGLE_THREAD);
            for (long offset = 0; offset < bits.bytes(); offset += Long.BYTES) {
                bits.set(offset, bloomWord(offset));
            }
        });
    }

    @Override
    public FilterStats computeStats() {
        words.beginRead();
        Census census = Census.of(layout, this::bloomWord);
        return stats(census.fill(), census.keys(), census.rate(), census.fill() == 1);
    }
}
