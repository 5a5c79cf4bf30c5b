package io.offsieve.internal.filter;

import io.offsieve.RemovableFilter;
import io.offsieve.internal.format.StoredFilter;
import java.util.Objects;

/** Adds text and batches on top of a kind's own {@code remove}. */
public abstract class AbstractRemovableFilter extends AbstractMutableFilter implements RemovableFilter {
    protected AbstractRemovableFilter(StoredFilter stored) {
        super(stored);
    }

    @Override
    public final boolean remove(String text) {
        return remove(recipe.key(text));
    }

    @Override
    public final int removeAll(long[] keys, int offset, int count) {
        words.beginWrite();
        int end = Objects.checkFromIndexSize(offset, count, keys.length) + count;
        int removed = 0;
        for (int from = offset, size; from < end; from += size) {
            size = Math.min(CHUNK, end - from);
            prefetch(beginChunk(keys, from, size), size);
            for (int i = 0; i < size; i++) {
                removed += remove(keys[from + i]) ? 1 : 0;
            }
        }
        return removed;
    }
}
