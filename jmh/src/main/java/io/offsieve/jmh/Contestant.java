package io.offsieve.jmh;

import io.offsieve.Keys;
import io.offsieve.agrona.AgronaKeys;
import io.offsieve.chronicle.ChronicleKeys;

/**
 * A filter under test, behind its best documented calls. A JVM loads one, so the calls in these loops are
 * monomorphic; the filter itself sits in an ordinary field, as it does for users.
 */
abstract class Contestant implements AutoCloseable {
    static final int BATCH = 1024;

    abstract void add(long key);

    abstract boolean contains(long key);

    abstract long bits();

    boolean supports(Operation operation) {
        return operation != Operation.BATCH_ADD && operation != Operation.BATCH_QUERY && operation != Operation.REMOVE;
    }

    void add(String key) {
        add(Keys.utf8(key));
    }

    boolean contains(String key) {
        return contains(Keys.utf8(key));
    }

    void add(byte[] key) {
        add(Keys.of(key));
    }

    boolean contains(byte[] key) {
        return contains(Keys.of(key));
    }

    void remove(long key) {
        throw new IllegalStateException("it cannot remove");
    }

    void addAll(long[] keys, int from, int to) {
        throw new IllegalStateException("it has no batch add");
    }

    long select(long[] keys, int from, int to) {
        throw new IllegalStateException("it has no batch query");
    }

    @Override
    public void close() {}

    /** Returns the hits of a query. */
    final long run(Operation operation, Workload keys, int from, int to) {
        long hits = 0;
        if (operation == Operation.BATCH_ADD) {
            addAll(keys.longs, from, to);
            return 0;
        }
        // Short calls get an ordinary compilation; one long loop would run in its on-stack replacement.
        for (int start = from, end; start < to; start = end) {
            end = Math.min(to, start + BATCH);
            switch (operation) {
                case ADD -> addEach(keys, start, end);
                case REMOVE -> removeEach(keys.longs, start, end);
                case BATCH_QUERY -> hits += select(keys.longs, start, end);
                default -> hits += queryEach(keys, start, end);
            }
        }
        return hits;
    }

    private void addEach(Workload keys, int from, int to) {
        Workload.Source source = keys.source;
        for (int i = from; i < to; i++) {
            if (source == Workload.Source.LONG) {
                add(keys.longs[i]);
            } else if (source == Workload.Source.STRING) {
                add(keys.strings[i]);
            } else if (source == Workload.Source.BYTES) {
                add(keys.arrays[i]);
            } else {
                add(digest(keys, i));
            }
        }
    }

    private int queryEach(Workload keys, int from, int to) {
        Workload.Source source = keys.source;
        int hits = 0;
        for (int i = from; i < to; i++) {
            boolean hit;
            if (source == Workload.Source.LONG) {
                hit = contains(keys.longs[i]);
            } else if (source == Workload.Source.STRING) {
                hit = contains(keys.strings[i]);
            } else if (source == Workload.Source.BYTES) {
                hit = contains(keys.arrays[i]);
            } else {
                hit = contains(digest(keys, i));
            }
            hits += hit ? 1 : 0;
        }
        return hits;
    }

    private static long digest(Workload keys, int index) {
        int at = index * keys.length;
        if (keys.source == Workload.Source.AGRONA) {
            return AgronaKeys.of(keys.agrona, at, keys.length);
        }
        if (keys.source == Workload.Source.CHRONICLE) {
            return ChronicleKeys.of(keys.chronicle, at, keys.length);
        }
        return keys.source == Workload.Source.BUFFER
                ? Keys.of(keys.buffer, at, keys.length)
                : Keys.of(keys.segment, at, keys.length);
    }

    private void removeEach(long[] keys, int from, int to) {
        for (int i = from; i < to; i++) {
            remove(keys[i]);
        }
    }
}
