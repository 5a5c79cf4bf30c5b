package io.offsieve.concurrent;

import io.offsieve.BuildSpec;
import io.offsieve.KeyRecipe;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.registry.Kinds;
import io.offsieve.internal.registry.Specs;
import io.offsieve.internal.spill.BuildableKind;
import io.offsieve.internal.spill.KeyCollector;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Backend;

/**
 * Takes keys in any number, with repeats, and builds a sealed filter on all cores. The same distinct keys and spec
 * give the same bytes. Keys past the spec's memory budget spill, 8 bytes each, to a nameless file beside the target.
 * One thread uses a builder, once.
 */
public final class FilterBuilder implements AutoCloseable {
    private final KeyRecipe recipe;
    private final Storage storage;
    private final BuildableKind kind;
    private final KeyCollector keys;
    private boolean closed;

    FilterBuilder(BuildSpec spec, Storage storage) {
        Opener.requireVacant(storage);
        this.recipe = spec.recipe();
        this.storage = storage;
        this.kind = (BuildableKind) Kinds.of(Specs.request(spec).kind());
        this.keys = new KeyCollector(
                Specs.request(spec), spec.memoryBudget(), Backend.of(storage).scratchDirectory());
    }

    /** Adds a key. */
    public void add(long key) {
        requireOpen(closed);
        keys.add(key);
    }

    /** Adds text, prepared by the spec's recipe. */
    public void add(String text) {
        add(recipe.key(text));
    }

    /** Builds the filter, which the caller closes, and closes this builder. */
    public MembershipFilter build() {
        requireOpen(closed);
        try {
            return Opener.READ_ONLY.create(keys.build(kind), storage);
        } finally {
            close();
        }
    }

    static void requireOpen(boolean closed) {
        if (closed) {
            throw new IllegalStateException("the builder is closed");
        }
    }

    /** Frees the keys' memory and disk space. */
    @Override
    public void close() {
        closed = true;
        keys.close();
    }
}
