package io.offsieve.stress.bloom;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.kind.bloom.BloomLayout;
import io.offsieve.stress.Slab;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Comparator;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Each shape that a Bloom table can have, cut down to one line, with two keys that collide in as many words as possible.
 * The planner would not choose most of them for so small a table, so they are spelled out.
 */
enum Shape {
    /** That of a large filter at a rate of 1%. */
    ALIGNED(new BloomLayout(1, 1, 1, 5, BloomLayout.BITS, true)),
    UNALIGNED(1, 1, 5),
    PAIR(1, 2, 4),
    FOUR_WORDS(1, 4, 2),
    EIGHT_WORDS(1, 8, 1),
    TWO_LINES(2, 2, 3),
    THREE_LINES(3, 4, 2);

    private static final int CANDIDATES = 100;

    @SuppressWarnings("ImmutableEnumChecker")
    final Slab<BloomFilter> slab;

    final long key;
    final long neighbour;

    Shape(int linesPerKey, int words, int bits) {
        this(new BloomLayout(1, linesPerKey, words, bits, BloomLayout.BITS));
    }

    Shape(BloomLayout layout) {
        slab = new Slab<>(BloomSpec.of(1, 0.5), layout, _ -> {});
        long[][] tables =
                LongStream.range(0, CANDIDATES).mapToObj(this::tableOf).toArray(long[][]::new);
        int pair = IntStream.range(0, CANDIDATES * CANDIDATES)
                .boxed()
                .max(Comparator.comparingLong(i -> contestedWords(tables[i / CANDIDATES], tables[i % CANDIDATES])))
                .orElseThrow();
        key = pair / CANDIDATES;
        neighbour = pair % CANDIDATES;
    }

    private long[] tableOf(long onlyKey) {
        MemorySegment memory = slab.nextMemory();
        slab.open(memory).add(onlyKey);
        return memory.asSlice(Header.FIXED_BYTES).toArray(ValueLayout.JAVA_LONG);
    }

    /** Counts the words in which each table has a bit that the other lacks. */
    private static long contestedWords(long[] one, long[] other) {
        return IntStream.range(0, one.length)
                .filter(i -> (one[i] & ~other[i]) != 0 && (other[i] & ~one[i]) != 0)
                .count();
    }

    static Shape any() {
        return oneOf(values());
    }

    static Shape oneOf(Shape... shapes) {
        return shapes[ThreadLocalRandom.current().nextInt(shapes.length)];
    }
}
