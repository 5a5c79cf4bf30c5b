package io.offsieve.internal.kind.counting;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CounterWordTest {
    private static long unitsOf(SplittableRandom random, int counters) {
        return random.ints(0, 16)
                .distinct()
                .limit(counters)
                .mapToLong(counter -> 1L << (4 * counter))
                .sum();
    }

    @Property(seed = "11", tries = 400)
    void noCounterReadsTooLowAndAnEmptiedWordIsZero(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int counters = 1 + random.nextInt(8);
        long[] keys = LongStream.generate(() -> unitsOf(random, counters))
                .limit(1 + random.nextInt(8))
                .toArray();
        List<Long> live = new ArrayList<>();
        long[] model = new long[16];
        long word = 0;
        for (int step = 0; step < 400 || !live.isEmpty(); step++) {
            int delta = step < 400 && (live.isEmpty() || random.nextInt(10) < 6) ? 1 : -1;
            long units = delta < 0
                    ? live.remove(random.nextInt(live.size()))
                    : keys[random.nextInt(8) == 0 ? random.nextInt(keys.length) : 0];
            if (delta > 0) {
                live.add(units);
            }
            word = CounterWord.changed(word, units, delta);
            for (int counter = 0; counter < 16; counter++) {
                model[counter] += delta * ((units >>> (4 * counter)) & 1);
                long read = Math.min(model[counter], 15);
                assertThat((CounterWord.clamped(word) >>> (4 * counter)) & 15).isBetween(read, 15L);
                assertThat((CounterWord.nonZero(word) >>> (4 * counter)) & 1).isGreaterThanOrEqualTo(Long.signum(read));
            }
            assertThat(CounterWord.total(word)).isEqualTo(LongStream.of(model).sum());
        }
        assertThat(word).isZero();
    }

    @Property(seed = "12", tries = 2000)
    void aSumLosesNoCount(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int counters = 1 + random.nextInt(8);
        long[] keys =
                LongStream.generate(() -> unitsOf(random, counters)).limit(4).toArray();
        List<Long> live = new ArrayList<>();
        long[] parts = new long[2];
        for (int part = 0; part < parts.length; part++) {
            long favourite = keys[random.nextInt(2)];
            for (int left = random.nextInt(60); left > 0; left--) {
                live.add(random.nextInt(12) == 0 ? keys[random.nextInt(keys.length)] : favourite);
                parts[part] = CounterWord.changed(parts[part], live.getLast(), 1);
            }
        }
        long word = CounterWord.sum(parts[0], parts[1]);
        while (!live.isEmpty()) {
            long units = live.remove(random.nextInt(live.size()));
            assertThat(CounterWord.nonZero(word) & units).isEqualTo(units);
            word = CounterWord.changed(word, units, -1);
        }
        assertThat(word).isZero();
    }

    @Test
    void aWordIsAsItWasOnceAKeyOfAHundredThousandRepeatsHasGone() {
        long others = 0x0102_0011_0300_0101L;
        long word = others;
        for (int step = 0; step < 200_000; step++) {
            word = CounterWord.changed(word, 0x0001_0000_0110_0000L, step < 100_000 ? 1 : -1);
        }
        assertThat(word).isEqualTo(others);
    }
}
