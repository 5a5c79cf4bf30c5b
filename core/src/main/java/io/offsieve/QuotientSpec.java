package io.offsieve;

import io.offsieve.internal.format.Request;
import io.offsieve.internal.memory.Limits;

/** Describes a {@link QuotientFilter}. */
public final class QuotientSpec extends SizedSpec<QuotientSpec, QuotientFilter> {
    private QuotientSpec(Request request) {
        super(request, QuotientFilter.class);
    }

    /** Describes a filter that errs at no more than {@code falsePositiveRate} while it holds up to {@code keys}. */
    public static QuotientSpec of(long keys, double falsePositiveRate) {
        return new QuotientSpec(Request.of(FilterKind.QUOTIENT, keys, falsePositiveRate));
    }

    /** Returns this spec with a bit per key for each of this many doublings, through which the rate then holds. */
    public QuotientSpec withDoublings(int doublings) {
        return with(request().withKindLimit(Limits.require("doublings", doublings, 0, 32)));
    }

    @Override
    QuotientSpec with(Request changed) {
        return new QuotientSpec(changed);
    }
}
