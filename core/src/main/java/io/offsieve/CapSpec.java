package io.offsieve;

import io.offsieve.internal.format.Request;
import java.time.InstantSource;

/** Describes a {@link FrequencyCap}. Without a window, grants count for good. */
public final class CapSpec extends WindowedSpec<CapSpec, FrequencyCap> {
    private CapSpec(Request request, InstantSource clock) {
        super(request, FrequencyCap.class, clock);
    }

    /**
     * Describes room for {@code keys} live keys, all at their limit.
     *
     * @param keys the capacity, from 1 to 10^12
     * @param falsePositiveRate the highest share of keys that may be refused too early
     * @param maxLimit the highest limit that callers will pass, up to 1,000,000
     * @return the spec
     */
    public static CapSpec of(long keys, double falsePositiveRate, int maxLimit) {
        return new CapSpec(
                Request.of(FilterKind.CAP, keys, falsePositiveRate).withKindLimit(maxLimit), InstantSource.system());
    }

    @Override
    CapSpec with(Request changed, InstantSource clock) {
        return new CapSpec(changed, clock);
    }
}
