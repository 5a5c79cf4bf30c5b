package io.offsieve.internal.kind.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Words;
import io.offsieve.testing.InMemory;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The simulation that {@link BloomModel}'s constants are fitted to: it fills many real tables and measures their rates. */
class BloomModelTest {
    private static final int TABLES = 300;
    private static final int PROBES = 200_000;

    @ParameterizedTest
    @CsvSource({
        // lines, words, bits, spacing, keys, aligned word
        "64, 1, 3, 1, 5900, true",
        "64, 1, 5, 1, 2700, true",
        "64, 1, 3, 1, 6250, false",
        "64, 1, 5, 1, 2900, false",
        "64, 1, 6, 1, 2400, false",
        "16, 2, 3, 1, 800, false",
        "64, 2, 3, 1, 3000, false",
        "64, 4, 2, 1, 2800, false",
        "64, 8, 1, 1, 3000, false",
        "64, 2, 3, 4, 2800, false"
    })
    void theModelPredictsTheMeanAndTheSpreadOfRealTables(
            int lines, int words, int bits, int spacing, int keys, boolean alignedWord) {
        BloomLayout layout = new BloomLayout(lines, 1, words, bits, spacing, alignedWord);
        SplittableRandom random = new SplittableRandom(1);
        double[] rates = DoubleStream.generate(() -> rateOfATable(layout, keys, random))
                .limit(TABLES)
                .toArray();
        double mean = DoubleStream.of(rates).average().orElseThrow();
        double variance = DoubleStream.of(rates)
                        .map(rate -> (rate - mean) * (rate - mean))
                        .sum()
                / (TABLES - 1);
        // Part of the variance comes from the finite number of probes, and is not the tables' own.
        double deviation = Math.sqrt(variance - mean * (1 - mean) / PROBES);

        BloomModel model = BloomModel.of(layout, keys);
        double deviations =
                BloomModel.UNLUCKY_DEVIATIONS + (layout.isUnaligned() ? 0 : BloomModel.FEW_LINES_DEVIATIONS / lines);
        assertThat(model.rate() / mean).as("predicted over measured rate").isBetween(0.98, 1.03);
        // Too high a deviation only costs space. The lower bound allows for the error of measuring one on 300 tables.
        assertThat((model.unluckyRate() - model.rate()) / deviations / deviation)
                .as("predicted over measured deviation")
                .isBetween(0.85, 2.6);
    }

    private static double rateOfATable(BloomLayout layout, int keys, SplittableRandom random) {
        BloomTable table =
                new BloomTable(new Words(InMemory.allocate(layout.bodyBytes()), Access.SINGLE_THREAD), layout);
        random.longs(keys).forEach(table::add);
        return (double) random.longs(PROBES)
                        .filter(hash -> table.missing(hash) == 0)
                        .count()
                / PROBES;
    }
}
