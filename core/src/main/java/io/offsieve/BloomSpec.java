package io.offsieve;

import io.offsieve.internal.format.Request;

/** Describes a {@link BloomFilter}. */
public final class BloomSpec extends SizedSpec<BloomSpec, BloomFilter> {
    private BloomSpec(Request request) {
        super(request, BloomFilter.class);
    }

    /** Describes a filter that errs at no more than {@code falsePositiveRate} while it holds up to {@code keys}. */
    public static BloomSpec of(long keys, double falsePositiveRate) {
        return new BloomSpec(Request.of(FilterKind.BLOOM, keys, falsePositiveRate));
    }

    @Override
    BloomSpec with(Request changed) {
        return new BloomSpec(changed);
    }
}
