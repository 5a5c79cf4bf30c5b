package io.offsieve;

import io.offsieve.internal.format.Request;

/** Describes a {@link ScalableBloomFilter}. */
public final class ScalableSpec extends SizedSpec<ScalableSpec, ScalableBloomFilter> {
    private ScalableSpec(Request request) {
        super(request, ScalableBloomFilter.class);
    }

    /** Describes a filter that starts with room for {@code keys}, and keeps {@code falsePositiveRate} at every size. */
    public static ScalableSpec of(long keys, double falsePositiveRate) {
        return new ScalableSpec(Request.of(FilterKind.SCALABLE, keys, falsePositiveRate));
    }

    @Override
    ScalableSpec with(Request changed) {
        return new ScalableSpec(changed);
    }
}
