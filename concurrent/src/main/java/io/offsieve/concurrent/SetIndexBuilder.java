package io.offsieve.concurrent;

import io.offsieve.FilterFileException;
import io.offsieve.KeyRecipe;
import io.offsieve.SetIndex;
import io.offsieve.SetIndexSpec;
import io.offsieve.internal.kind.sets.SetCollector;
import io.offsieve.internal.registry.Specs;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Backend;

/**
 * Takes the members of named sets, in any order and with repeats, and builds a {@link SetIndex} on all cores. The same
 * spec, order of names and distinct memberships give the same bytes. Memberships past the spec's memory budget spill, 8
 * to 16 bytes each, to a nameless file beside the target.
 *
 * <p>A builder is not thread-safe, and builds one index. {@link SetIndex} has an example.
 */
public final class SetIndexBuilder implements AutoCloseable {
    private final KeyRecipe recipe;
    private final Storage storage;
    private final SetCollector sets;
    private boolean closed;

    SetIndexBuilder(SetIndexSpec spec, Storage storage) {
        Opener.requireVacant(storage);
        this.recipe = spec.recipe();
        this.storage = storage;
        this.sets = new SetCollector(
                Specs.request(spec), spec.memoryBudget(), Backend.of(storage).scratchDirectory());
    }

    /**
     * Adds an empty set, unless there is one of this name.
     *
     * @param name from 1 to 1,000 bytes of UTF-8, with no control character such as a tab
     * @return the set's number; new sets count up from 0
     * @throws IllegalArgumentException if the name is not of that form, or there are {@link SetIndex#MAX_SETS} sets
     * @throws IllegalStateException if the builder is closed
     */
    public int addSet(String name) {
        FilterBuilder.requireOpen(closed);
        return sets.addSet(name);
    }

    /**
     * Adds a key to a set.
     *
     * @param key the key
     * @param set a number from {@link #addSet}
     * @throws IndexOutOfBoundsException if there is no such set
     * @throws IllegalStateException if the builder is closed
     */
    public void add(long key, int set) {
        FilterBuilder.requireOpen(closed);
        sets.add(key, set);
    }

    /**
     * Adds text, prepared by the spec's recipe, to a set.
     *
     * @param text the key as text
     * @param set a number from {@link #addSet}
     * @throws IllegalArgumentException if the text is not of the recipe's form
     * @throws IndexOutOfBoundsException if there is no such set
     * @throws IllegalStateException if the builder is closed
     */
    public void add(String text, int set) {
        add(recipe.key(text), set);
    }

    /**
     * Builds the index, which the caller closes, and closes this builder.
     *
     * @return the sealed index
     * @throws IllegalArgumentException if 64-bit digests cannot meet the spec's rate for this many keys
     * @throws IllegalStateException if the builder is closed
     * @throws FilterFileException if the storage has been taken meanwhile, or cannot be written
     */
    public SetIndex build() {
        FilterBuilder.requireOpen(closed);
        try {
            return (SetIndex) Opener.READ_ONLY.create(sets.build(), storage);
        } finally {
            close();
        }
    }

    /** Frees the memberships' memory and disk space. */
    @Override
    public void close() {
        closed = true;
        sets.close();
    }
}
