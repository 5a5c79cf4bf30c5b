package io.offsieve.internal.kind.learned;

import io.offsieve.MembershipFilter;
import io.offsieve.internal.filter.Layout;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.kind.fuse.FuseLayout;
import io.offsieve.internal.memory.Limits;

/**
 * Each band's table number (a byte each), the model's weights, a line per table that starts with its
 * {@link FuseLayout} fields, and then the tables.
 */
public record LearnedLayout(int featureBits, int tables, long bodyBytes, double heldOutRate, double worstCaseRate)
        implements Layout {
    public LearnedLayout {
        Limits.require("feature bits", featureBits, 6, 20);
        Limits.require("tables", tables, 1, Model.BANDS);
        Limits.require("body bytes", bodyBytes, tablesAt(featureBits, tables), Limits.MAX_BYTES);
        if (!(heldOutRate >= 0 && heldOutRate <= 1 && worstCaseRate >= 0 && worstCaseRate <= 1)) {
            throw new IllegalArgumentException("rates must be from 0 to 1");
        }
    }

    public static LearnedLayout of(long[] fields) {
        return new LearnedLayout(
                Math.toIntExact(fields[0]),
                Math.toIntExact(fields[1]),
                fields[2],
                Double.longBitsToDouble(fields[3]),
                Double.longBitsToDouble(fields[4]));
    }

    /** Where the geometry of a table lies; past the last one, where the tables start. */
    public static long tablesAt(int featureBits, int table) {
        return Model.BANDS + (1L << featureBits) + (long) table * Limits.LINE;
    }

    @Override
    public long[] fields() {
        return new long[] {
            featureBits, tables, bodyBytes, Double.doubleToLongBits(heldOutRate), Double.doubleToLongBits(worstCaseRate)
        };
    }

    @Override
    public double rate(long keys) {
        return heldOutRate;
    }

    @Override
    public int cacheLines() {
        return 3;
    }

    @Override
    public boolean immutable() {
        return true;
    }

    @Override
    public MembershipFilter attach(StoredFilter stored) {
        return new Learned(stored, this);
    }

    @Override
    public String toString() {
        return "a model of " + (1 << featureBits) + " bytes and " + tables + " fuse tables";
    }
}
