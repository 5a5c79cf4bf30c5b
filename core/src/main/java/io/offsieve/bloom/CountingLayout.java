package io.offsieve.bloom;

import io.offsieve.MembershipFilter;
import io.offsieve.internal.Image;
import io.offsieve.internal.Layout;

/** A Bloom layout with a 4-bit counter for each of its bits. */
public record CountingLayout(BloomLayout cells) implements Layout {
    public CountingLayout {
        Layout.require("spacing", cells.spacing(), BloomLayout.COUNTERS, BloomLayout.COUNTERS);
    }

    @Override
    public long[] fields() {
        return cells.fields();
    }

    @Override
    public long bodyBytes() {
        return cells.bodyBytes() * BloomLayout.COUNTERS;
    }

    @Override
    public double rate(long keys) {
        return cells.rate(keys);
    }

    @Override
    public int cacheLines() {
        return cells.linesPerKey() * Math.min(cells.words(), BloomLayout.COUNTERS);
    }

    @Override
    public MembershipFilter attach(Image image) {
        return new CountingBloom(image, cells);
    }

    @Override
    public String toString() {
        return cells + ", 4 bits a cell";
    }
}
