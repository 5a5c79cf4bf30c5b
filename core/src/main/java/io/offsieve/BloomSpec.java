package io.offsieve;

import io.offsieve.internal.format.Request;
import io.offsieve.internal.registry.Kinds;
import java.util.List;
import java.util.Map;

/** Describes a {@link BloomFilter}, which has an example. It is immutable and thread-safe. */
public final class BloomSpec extends SizedSpec<BloomSpec, BloomFilter> {
    private final boolean compact;

    private BloomSpec(Request request, boolean compact) {
        super(compact ? Kinds.compactHeader(request) : Kinds.header(request), BloomFilter.class);
        this.compact = compact;
    }

    /**
     * Describes a filter that errs at no more than {@code falsePositiveRate} while it holds up to {@code keys}.
     *
     * @param keys the capacity, from 1 to 10^12
     * @param falsePositiveRate the highest acceptable false-positive rate, from 1e-15 to below 1
     * @return the spec
     * @throws IllegalArgumentException if a value is out of range, or no filter can meet it
     */
    public static BloomSpec of(long keys, double falsePositiveRate) {
        return new BloomSpec(Request.of(FilterKind.BLOOM, keys, falsePositiveRate), false);
    }

    /**
     * {@return this spec for a filter that is up to a sixth smaller, and whose adds take up to twice as long} An existing
     * filter opens with either spec, and keeps its layout. Filters combine only if their layouts are equal.
     */
    public BloomSpec compact() {
        return new BloomSpec(request(), true);
    }

    @Override
    BloomSpec with(Request changed) {
        return new BloomSpec(changed, compact);
    }

    @Override
    List<Map.Entry<String, Object>> otherSettings() {
        return compact ? List.of(Map.entry("compact", true)) : List.of();
    }
}
