package io.offsieve.internal.kind.grant;

import io.offsieve.Deduplicator;
import io.offsieve.internal.format.StoredFilter;

/** A {@link Deduplicator}: a table that grants each key once. */
final class Dedupe extends GrantFilter implements Deduplicator {
    Dedupe(StoredFilter stored, Grants table) {
        super(stored, table);
    }

    @Override
    public boolean addIfAbsent(long key) {
        return grant(key, 1);
    }

    @Override
    public boolean addIfAbsent(String text) {
        return grant(recipe.key(text), 1);
    }

    @Override
    public int addAllIfAbsent(long[] keys, int offset, int count, int[] winners) {
        return grantAll(keys, offset, count, winners, 1);
    }

    @Override
    public int addAllIfAbsent(String[] texts, int offset, int count, int[] winners) {
        return grantAll(texts, offset, count, winners, 1);
    }

    @Override
    public boolean release(long key) {
        return takeBack(key);
    }

    @Override
    public boolean release(String text) {
        return takeBack(recipe.key(text));
    }
}
