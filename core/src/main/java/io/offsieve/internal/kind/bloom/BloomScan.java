package io.offsieve.internal.kind.bloom;

import io.offsieve.internal.filter.TableSample;
import io.offsieve.internal.memory.Limits;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/** What a scan of a Bloom table's bits says about it. */
public record BloomScan(double fill, double keys, double rate) {
    private static final int FEWEST_SAMPLED_LINES = 1 << 15;
    // The relative deviation of the rate that a sample gives.
    private static final double RATE_ERROR = 0.01;

    /**
     * Works out the statistics of the words that {@code bitsAt} gives by byte offset. The rate comes from a sample of
     * the lines.
     *
     * @param set the number of bits that are set in all of them
     */
    public static BloomScan of(BloomLayout layout, long set, LongUnaryOperator bitsAt) {
        int spacing = layout.spacing();
        long lane = spacing == 1 ? -1 : 0x1111111111111111L;
        int sectorWords = 8 / layout.words();
        double[] passes = new double[layout.cellsPerWord() + 1];
        Arrays.setAll(
                passes,
                count -> BloomModel.choose(count, layout.bits())
                        / BloomModel.choose(layout.cellsPerWord(), layout.bits())
                        / (sectorWords * spacing));
        double cells = layout.lines() * (double) BloomLayout.CELLS_PER_LINE;
        double keys = Math.log(cells / Math.max(1, cells - set)) * cells / layout.cellsPerKey();
        TableSample sample = new TableSample(layout.lines(), linesToSample(layout, keys));
        double passingLines = 0;
        for (long index = 0; index < layout.lines(); index += sample.stride()) {
            long offset = index * Limits.LINE;
            double line = 1;
            for (int sector = 0; sector < layout.words(); sector++) {
                double chance = 0;
                for (int i = 0; i < sectorWords; i++, offset += Long.BYTES) {
                    long word = bitsAt.applyAsLong(offset);
                    for (int shift = 0; shift < spacing; shift++) {
                        chance += passes[Long.bitCount(word & (lane << shift))];
                    }
                }
                line *= chance;
            }
            passingLines += line;
        }
        return new BloomScan(set / cells, keys, Math.pow(passingLines / sample.size(), layout.linesPerKey()));
    }

    /** At low rates a few crowded lines make up most of the rate, so a sample needs more lines to meet them. */
    private static long linesToSample(BloomLayout layout, double keys) {
        if (layout.lines() <= FEWEST_SAMPLED_LINES) {
            return FEWEST_SAMPLED_LINES;
        }
        // An almost empty table is judged as a fairly empty one, since the model loses its precision there.
        BloomModel model = BloomModel.of(layout, Math.max(Math.round(keys), layout.lines()));
        double deviation = (model.unluckyRate() / model.rate() - 1) / BloomModel.UNLUCKY_DEVIATIONS;
        return Math.max(FEWEST_SAMPLED_LINES, Math.round(layout.lines() * Math.pow(deviation / RATE_ERROR, 2)));
    }
}
