package io.offsieve.internal.kind.bloom;

import io.offsieve.internal.memory.Limits;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/** What a scan of a Bloom table's bits says about it. */
public record BloomScan(double fill, double keys, double rate) {
    /** Scans the words that {@code bitsAt} gives by byte offset. */
    public static BloomScan of(BloomLayout layout, LongUnaryOperator bitsAt) {
        int spacing = layout.spacing();
        long lane = spacing == 1 ? -1 : 0x1111111111111111L;
        int sectorWords = 8 / layout.words();
        double[] passes = new double[layout.cellsPerWord() + 1];
        Arrays.setAll(
                passes,
                set -> BloomModel.choose(set, layout.bits())
                        / BloomModel.choose(layout.cellsPerWord(), layout.bits())
                        / (sectorWords * spacing));
        long set = 0;
        double passingLines = 0;
        for (long offset = 0; offset < layout.lines() * Limits.LINE; ) {
            double line = 1;
            for (int sector = 0; sector < layout.words(); sector++) {
                double chance = 0;
                for (int i = 0; i < sectorWords; i++, offset += Long.BYTES) {
                    long word = bitsAt.applyAsLong(offset);
                    set += Long.bitCount(word);
                    for (int shift = 0; shift < spacing; shift++) {
                        chance += passes[Long.bitCount(word & (lane << shift))];
                    }
                }
                line *= chance;
            }
            passingLines += line;
        }
        double cells = layout.lines() * (double) BloomLayout.CELLS_PER_LINE;

        return new BloomScan(
                set / cells,
                Math.log(cells / Math.max(1, cells - set)) * cells / layout.cellsPerKey(),
                Math.pow(passingLines / layout.lines(), layout.linesPerKey()));
    }
}
