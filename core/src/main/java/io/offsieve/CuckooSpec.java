package io.offsieve;

import io.offsieve.internal.format.Request;

/** Describes a {@link CuckooFilter}. */
public final class CuckooSpec extends SizedSpec<CuckooSpec, CuckooFilter> {
    private CuckooSpec(Request request) {
        super(request, CuckooFilter.class);
    }

    /** Describes a filter that errs at no more than {@code falsePositiveRate} while it holds up to {@code keys}. */
    public static CuckooSpec of(long keys, double falsePositiveRate) {
        return new CuckooSpec(Request.of(FilterKind.CUCKOO, keys, falsePositiveRate));
    }

    @Override
    CuckooSpec with(Request changed) {
        return new CuckooSpec(changed);
    }
}
