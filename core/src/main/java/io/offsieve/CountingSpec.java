package io.offsieve;

import io.offsieve.internal.format.Request;

/** Describes a {@link CountingBloomFilter}. */
public final class CountingSpec extends SizedSpec<CountingSpec, CountingBloomFilter> {
    private CountingSpec(Request request) {
        super(request, CountingBloomFilter.class);
    }

    /** Describes a filter that errs at no more than {@code falsePositiveRate} while it holds up to {@code keys}. */
    public static CountingSpec of(long keys, double falsePositiveRate) {
        return new CountingSpec(Request.of(FilterKind.COUNTING, keys, falsePositiveRate));
    }

    @Override
    CountingSpec with(Request changed) {
        return new CountingSpec(changed);
    }
}
