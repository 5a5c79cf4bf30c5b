package io.offsieve;

import io.offsieve.internal.Request;

/** Describes a {@link LearnedFilter}. Where a model would not save space, the build makes a plain fuse filter. */
public final class LearnedSpec extends FilterSpec<LearnedSpec, MembershipFilter> {
    private final double worstCaseRate;

    private LearnedSpec(Request request, double worstCaseRate) {
        super(request, MembershipFilter.class);
        if (request.notes().recipe().form() != KeyRecipe.Form.TEXT) {
            throw new IllegalArgumentException("a learned filter needs text keys, not "
                    + request.notes().recipe().form());
        }
        if (!(worstCaseRate >= request.rate() && worstCaseRate < 1)) {
            throw new IllegalArgumentException(
                    "worst-case rate must be from the false-positive rate to below 1, but is " + worstCaseRate);
        }
        this.worstCaseRate = worstCaseRate;
    }

    /** Describes a filter that errs at {@code falsePositiveRate} on queries like its sample of non-members. */
    public static LearnedSpec of(double falsePositiveRate) {
        return new LearnedSpec(Request.of(FilterKind.LEARNED, 1, falsePositiveRate), Math.max(0.25, falsePositiveRate));
    }

    /** Returns this spec with another bound for queries of any sort. The default is 25%; a lower one costs space. */
    public LearnedSpec withWorstCaseRate(double rate) {
        return new LearnedSpec(request(), rate);
    }

    /** Returns the bound for queries of any sort. */
    public double worstCaseRate() {
        return worstCaseRate;
    }

    @Override
    LearnedSpec with(Request changed) {
        return new LearnedSpec(changed, worstCaseRate);
    }
}
