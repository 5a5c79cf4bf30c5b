package io.offsieve.internal.kind.grant;

import io.offsieve.FrequencyCap;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Limits;

/** A {@link FrequencyCap}. */
final class Cap extends GrantFilter implements FrequencyCap {
    private final int maxLimit;

    Cap(StoredFilter stored, Grants table) {
        super(stored, table);
        this.maxLimit = (int) stored.request().kindLimit();
    }

    @Override
    public int maxLimit() {
        return maxLimit;
    }

    @Override
    public boolean tryIncrement(long key) {
        return grant(key, maxLimit);
    }

    @Override
    public boolean tryIncrement(String text) {
        return tryIncrement(recipe.key(text));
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

    @Override
    public int tryIncrementAll(long[] keys, int offset, int count, int[] granted) {
        return grantAll(keys, offset, count, granted, maxLimit);
    }

    @Override
    public int tryIncrementAll(String[] texts, int offset, int count, int[] granted) {
        return grantAll(texts, offset, count, granted, maxLimit);
    }

    @Override
    public int selectAllowed(long[] keys, int offset, int count, int[] allowed) {
        int end = checkBatch(keys.length, offset, count, allowed);
        int found = 0;
        for (int from = offset, size; from < end; from += size) {
            size = Math.min(CHUNK, end - from);
            found = selectAllowedInChunk(beginChunk(keys, from, size), size, from, allowed, found);
        }
        return found;
    }

    @Override
    public int selectAllowed(String[] texts, int offset, int count, int[] allowed) {
        int end = checkBatch(texts.length, offset, count, allowed);
        int found = 0;
        for (int from = offset, size; from < end; from += size) {
            size = Math.min(CHUNK, end - from);
            found = selectAllowedInChunk(beginChunk(texts, from, size), size, from, allowed, found);
        }
        return found;
    }

    private int selectAllowedInChunk(long[] hashes, int count, int first, int[] allowed, int found) {
        prefetch(hashes, count);
        long moment = table.peek();
        int total = found;
        for (int i = 0; i < count; i++) {
            allowed[total] = first + i;
            total += table.isUnderLimits(hashes[i], maxLimit, moment) ? 1 : 0;
        }
        return total;
    }

    @Override
    public boolean refund(long key) {
        return takeBack(key);
    }

    @Override
    public boolean refund(String text) {
        return takeBack(recipe.key(text));
    }

    @Override
    public int count(long key) {
        words.beginRead();
        return table.count(hash(key), table.peek());
    }

    @Override
    public int count(String text) {
        return count(recipe.key(text));
    }
}
