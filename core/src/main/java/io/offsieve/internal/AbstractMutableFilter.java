package io.offsieve.internal;

import io.offsieve.MutableFilter;
import java.util.Objects;

/** Adds text and batches on top of a kind's own {@code add}. */
public abstract class AbstractMutableFilter extends AbstractFilter implements MutableFilter {
    protected AbstractMutableFilter(Image image) {
        super(image);
    }

    /** Returns {@code to}, or the index of the first key that did not fit. */
    protected abstract int addStage(long[] keys, int from, int to);

    @Override
    public final void add(String text) {
        add(recipe.key(text));
    }

    @Override
    public final void addAll(long[] keys, int offset, int count) {
        words.beginWrite();
        int end = Objects.checkFromIndexSize(offset, count, keys.length) + count;
        for (int from = offset, to; from < end; from = to) {
            to = beginStage(keys, from, end);
            int reached = addStage(keys, from, to);
            if (reached < to) {
                throw full(reached - offset, 0);
            }
        }
    }
}
