package io.offsieve.window;

import io.offsieve.Deduplicator;
import io.offsieve.internal.Image;

/** A {@link Deduplicator}: a {@link GrantTable}, which has the argument, that grants each key once. */
final class Dedupe extends GrantFilter implements Deduplicator {
    Dedupe(Image image, GrantLayout layout) {
        super(image, layout);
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
        int end = checkBatch(keys, offset, count, winners);
        int won = 0;
        for (int from = offset, to; from < end; from = to) {
            to = beginStage(keys, from, end);
            table.tick();
            for (int i = from; i < to; i++) {
                int outcome = table.tryGrant(hash(keys[i]), 1);
                if (outcome == GrantTable.NO_ROOM) {
                    throw full(i - offset, won);
                }
                winners[won] = i;
                won += outcome;
            }
        }
        return won;
    }
}
