package io.offsieve.internal.kind.learned;

import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;

/**
 * Keeps the distinct keys with the lowest hashes. That is a fair sample of bounded size, and does not depend on the
 * order of the keys.
 */
final class Sample {
    private static final int SIZE = 400_000;

    private final TreeMap<Long, byte[]> texts = new TreeMap<>();
    private long highest = Long.MAX_VALUE;

    void offer(long hash, byte[] text, int offset, int length) {
        if (hash <= highest) {
            texts.put(hash, Arrays.copyOfRange(text, offset, offset + Math.min(length, Model.MAX_BYTES)));
            if (texts.size() > SIZE) {
                texts.pollLastEntry();
                highest = texts.lastKey();
            }
        }
    }

    void exclude(long hash) {
        if (hash <= highest) {
            texts.remove(hash);
        }
    }

    /** In order of hash, which is as good as shuffled. */
    List<byte[]> texts() {
        return List.copyOf(texts.values());
    }
}
