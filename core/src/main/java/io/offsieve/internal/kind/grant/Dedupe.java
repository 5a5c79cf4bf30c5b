package io.offsieve.internal.kind.grant;

import io.offsieve.Deduplicator;
import io.offsieve.internal.format.StoredFilter;

/** A {@link Deduplicator}: a {@link GrantTable}, which has the argument, that grants each key once. */
final class Dedupe extends GrantFilter implements Deduplicator {
    Dedupe(StoredFilter stored, GrantLayout layout) {
        super(stored, layout);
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
        words.beginWrite();
        int end = checkBatch(keys.length, offset, count, winners);
        int won = 0;
        for (int from = offset, size; from < end; from += size) {
            size = Math.min(CHUNK, end - from);
            long[] hashes = beginChunk(keys, from, size);
            prefetch(hashes, size);
            table.tick();
            for (int i = 0; i < size; i++) {
                int outcome = table.tryGrant(hashes[i], 1);
                if (outcome == GrantTable.NO_ROOM) {
                    throw full(from - offset + i, won);
                }
                winners[won] = from + i;
                won += outcome;
            }
        }
        return won;
    }
}
