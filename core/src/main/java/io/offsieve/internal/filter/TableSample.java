package io.offsieve.internal.filter;

/**
 * Evenly spaced parts of a table, which stand for all of it where a statistic is slow to work out. Keys are hashed, so
 * these parts are as good as random ones. A table of few parts is taken whole.
 *
 * @param parts the parts of the table
 * @param wanted the fewest parts that make a good sample
 */
public record TableSample(long parts, long wanted) {
    /** The distance from one sampled part to the next. The first is part 0. */
    public long stride() {
        return Math.max(1, parts / wanted);
    }

    /** The number of sampled parts. */
    public long size() {
        return Math.ceilDiv(parts, stride());
    }
}
