package io.offsieve.window;

import io.offsieve.FrequencyCap;
import io.offsieve.internal.Image;
import io.offsieve.internal.Layout;

/** A {@link FrequencyCap}; {@link GrantTable} has the argument. */
final class Cap extends GrantFilter implements FrequencyCap {
    private final long maxLimit;

    Cap(Image image, GrantLayout layout) {
        super(image, layout);
        this.maxLimit = GrantLayout.maxLimit(image.request());
    }

    @Override
    public int maxLimit() {
        return (int) maxLimit;
    }

    @Override
    public boolean tryIncrement(long key, int limit) {
        Layout.require("limit", limit, 0, maxLimit);
        return grant(key, limit);
    }

    @Override
    public boolean tryIncrement(String text, int limit) {
        return tryIncrement(recipe.key(text), limit);
    }
}
