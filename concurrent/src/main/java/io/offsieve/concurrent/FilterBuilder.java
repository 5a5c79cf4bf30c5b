package io.offsieve.concurrent;

import io.offsieve.BuildSpec;
import io.offsieve.FilterFileException;
import io.offsieve.KeyRecipe;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.registry.Kinds;
import io.offsieve.internal.registry.Specs;
import io.offsieve.internal.spill.BuildableKind;
import io.offsieve.internal.spill.KeyCollector;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Backend;

/**
 * Takes any number of keys, which may repeat, and builds a sealed filter on all cores. The same distinct keys and spec
 * give the same bytes. Keys past the spec's memory budget spill, 8 bytes each, to a nameless file beside the target.
 *
 * <p>A builder is not thread-safe, and builds one filter.
 *
 * {@snippet :
 * try (FilterBuilder builder = Filters.builder(BuildSpec.fuse(0.001), OffHeap.file(path))) {
 *     builder.add("ads.example");
 *     try (MembershipFilter blocked = builder.build()) {
 *         assert blocked.mightContain("ads.example");
 *     }
 * }
 * }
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

    /**
     * Adds a key.
     *
     * @param key the key
     * @throws IllegalStateException if the builder is closed
     */
    public void add(long key) {
        requireOpen(closed);
        keys.add(key);
    }

    /**
     * Adds text, prepared by the spec's recipe.
     *
     * @param text the key as text
     * @throws IllegalArgumentException if the text is not of the recipe's form
     * @throws IllegalStateException if the builder is closed
     */
    public void add(String text) {
        add(recipe.key(text));
    }

    /**
     * Builds the filter, which the caller closes, and closes this builder.
     *
     * @return the sealed filter
     * @throws IllegalStateException if the builder is closed
     * @throws FilterFileException if the storage has been taken meanwhile, or cannot be written
     */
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
