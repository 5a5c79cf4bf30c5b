package io.offsieve.internal.kind.grant;

import io.offsieve.FrequencyCap;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Limits;

/** A {@link FrequencyCap}; {@link GrantTable} has the argument. */
final class Cap extends GrantFilter implements FrequencyCap {
    private final long maxLimit;

    Cap(StoredFilter stored, GrantLayout layout) {
        super(stored, layout);
        this.maxLimit = GrantLayout.maxLimit(stored.request());
    }

    @Override
    public int maxLimit() {
        return (int) maxLimit;
    }

    @Override
    public boolean tryIncrement(long key, int limit) {
        Limits.require("limit", limit, 0, maxLimit);
        return grant(key, limit);
    }

    @Override
    public boolean tryIncrement(String text, int limit) {
        return tryIncrement(recipe.key(text), limit);
    }
}
