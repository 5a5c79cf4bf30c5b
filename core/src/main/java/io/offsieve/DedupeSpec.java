package io.offsieve;

import io.offsieve.internal.format.Request;
import java.time.InstantSource;

/** Describes a {@link Deduplicator}. Without a window it remembers for good. */
public final class DedupeSpec extends WindowedSpec<DedupeSpec, Deduplicator> {
    private DedupeSpec(Request request, InstantSource clock) {
        super(request, Deduplicator.class, clock);
    }

    /**
     * Describes room for {@code keys} live keys, where a new key is taken for a repeat at no more than the rate.
     *
     * @param keys the capacity, from 1 to 10^12
     * @param falsePositiveRate the highest acceptable false-positive rate, from 1e-15 to below 1
     * @return the spec
     */
    public static DedupeSpec of(long keys, double falsePositiveRate) {
        return new DedupeSpec(Request.of(FilterKind.DEDUPE, keys, falsePositiveRate), InstantSource.system());
    }

    @Override
    DedupeSpec with(Request changed, InstantSource clock) {
        return new DedupeSpec(changed, clock);
    }
}
