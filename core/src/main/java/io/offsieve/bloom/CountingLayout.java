package io.offsieve.bloom;

import io.offsieve.MembershipFilter;
import io.offsieve.internal.Image;
import io.offsieve.internal.Layout;
import io.offsieve.internal.Request;

/** A Bloom layout with a 4-bit counter for each of its bits. */
public record CountingLayout(BloomLayout cells, int formatVersion) implements Layout {
    public CountingLayout {
        Layout.require("spacing", cells.spacing(), BloomLayout.COUNTERS, BloomLayout.COUNTERS);
    }

    public static CountingLayout plan(Request request) {
        return new CountingLayout(BloomLayout.plan(request, BloomLayout.COUNTERS), 2);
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
        return new CountingBloom(image, this);
    }

    @Override
    public String toString() {
        return cells + ", 4 bits a cell";
    }
}
