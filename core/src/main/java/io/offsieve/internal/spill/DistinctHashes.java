package io.offsieve.internal.spill;

import java.util.Arrays;

/** A reusable open-addressing set. Its memory follows the distinct hashes, however often they repeat. */
final class DistinctHashes {
    private static final int MAX_PRESIZE = 1 << 20;

    private long[] table = new long[0];
    private int size;
    private boolean hasZero;

    void clear(long expected) {
        int length = Math.clamp(Long.highestOneBit(expected * 5), 16, MAX_PRESIZE);
        if (table.length < length || table.length > 4 * length) {
            table = new long[length];
        } else {
            Arrays.fill(table, 0);
        }
        size = 0;
        hasZero = false;
    }

    void addAll(long[] hashes, int count) {
        while (size + count > table.length / 8 * 5) {
            long[] held = toArray();
            table = new long[Math.multiplyExact(table.length, 2)];
            size = 0;
            addAll(held, held.length);
        }
        long[] slots = table;
        int mask = slots.length - 1;
        for (int i = 0; i < count; i++) {
            long hash = hashes[i];
            int at = (int) hash & mask;
            while (slots[at] != 0 && slots[at] != hash) {
                at = (at + 1) & mask;
            }
            hasZero |= hash == 0;
            size += slots[at] == hash ? 0 : 1;
            slots[at] = hash;
        }
    }

    int size() {
        return size + (hasZero ? 1 : 0);
    }

    long[] toArray() {
        long[] hashes = new long[size()];
        int count = 0;
        for (long hash : table) {
            if (hash != 0) {
                hashes[count++] = hash;
            }
        }
        return hashes;
    }
}
