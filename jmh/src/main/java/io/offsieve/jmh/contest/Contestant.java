package io.offsieve.jmh.contest;

import io.offsieve.Keys;
import java.lang.foreign.MemorySegment;
import org.openjdk.jmh.annotations.CompilerControl;

/**
 * A filter under test, behind its best documented calls. A JVM loads one, so the calls in these loops are
 * monomorphic; the filter itself sits in an ordinary field, as it does for users.
 */
public abstract class Contestant implements AutoCloseable {
    public static final int BATCH = 1024;
    /** The size of a contestant that does not know it, and is measured by the growth of the heap. */
    public static final long ON_HEAP = -1;

    private static final ThreadLocal<long[]> DIGESTS = ThreadLocal.withInitial(() -> new long[BATCH]);

    public abstract void add(long key);

    public abstract boolean contains(long key);

    public abstract long bits();

    public boolean supports(Operation operation) {
        return operation != Operation.BATCH_ADD && operation != Operation.BATCH_QUERY && operation != Operation.REMOVE;
    }

    public void add(String key) {
        add(Keys.utf8(key));
    }

    public boolean contains(String key) {
        return contains(Keys.utf8(key));
    }

    public void add(byte[] key) {
        add(Keys.of(key));
    }

    public boolean contains(byte[] key) {
        return contains(Keys.of(key));
    }

    public void add(MemorySegment keys, long offset, int length) {
        add(Keys.of(keys, offset, length));
    }

    public boolean contains(MemorySegment keys, long offset, int length) {
        return contains(Keys.of(keys, offset, length));
    }

    public void addAll(byte[][] keys, int from, int to) {
        throw new IllegalStateException("it has no batch of arrays");
    }

    public long select(byte[][] keys, int from, int to) {
        throw new IllegalStateException("it has no batch of arrays");
    }

    public void addAll(String[] keys, int from, int to) {
        throw new IllegalStateException("it has no batch of strings");
    }

    public long select(String[] keys, int from, int to) {
        throw new IllegalStateException("it has no batch of strings");
    }

    public boolean batchesStrings() {
        return false;
    }

    public boolean batchesArrays() {
        return false;
    }

    /** Whether its batch add is a build, which takes all keys in one call. */
    public boolean isBuilt() {
        return !supports(Operation.ADD);
    }

    public void remove(long key) {
        throw new IllegalStateException("it cannot remove");
    }

    public void addAll(long[] keys, int from, int to) {
        throw new IllegalStateException("it has no batch add");
    }

    public long select(long[] keys, int from, int to) {
        throw new IllegalStateException("it has no batch query");
    }

    @Override
    public void close() {}

    /** Returns the hits of a query. */
    public final long run(Operation operation, Workload keys, int from, int to) {
        long hits = 0;
        if (operation == Operation.BATCH_ADD && (isBuilt() || keys.source == Workload.Source.LONG)) {
            addAll(keys.source == Workload.Source.LONG ? keys.longs : digests(keys, from, to, new long[to]), from, to);
            return 0;
        }
        // Short calls get an ordinary compilation; one long loop would run in its on-stack replacement.
        for (int start = from, end; start < to; start = end) {
            end = Math.min(to, start + BATCH);
            switch (operation) {
                case ADD -> addEach(keys, start, end);
                case BATCH_ADD -> addBatch(keys, start, end);
                case REMOVE -> removeEach(keys, start, end);
                case BATCH_QUERY -> hits += selectBatch(keys, start, end);
                default -> hits += queryEach(keys, start, end);
            }
        }
        return hits;
    }

    private void addBatch(Workload keys, int from, int to) {
        if (keys.source == Workload.Source.STRING && batchesStrings()) {
            addAll(keys.strings, from, to);
        } else if (keys.source == Workload.Source.BYTES && batchesArrays()) {
            addAll(keys.arrays, from, to);
        } else {
            addAll(digests(keys, from, to, DIGESTS.get()), 0, to - from);
        }
    }

    private long selectBatch(Workload keys, int from, int to) {
        if (keys.source == Workload.Source.LONG) {
            return select(keys.longs, from, to);
        }
        if (keys.source == Workload.Source.BYTES && batchesArrays()) {
            return select(keys.arrays, from, to);
        }
        return keys.source == Workload.Source.STRING && batchesStrings()
                ? select(keys.strings, from, to)
                : select(digests(keys, from, to, DIGESTS.get()), 0, to - from);
    }

    private static long[] digests(Workload keys, int from, int to, long[] digests) {
        for (int i = from; i < to; i++) {
            digests[i - from] = keys.digest(i);
        }
        return digests;
    }

    // Each timed loop is compiled by itself, so that its registers do not depend on what else the harness does.
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    @SuppressWarnings("IfChainToSwitch") // a switch on an enum loads from a table in each turn
    private void addEach(Workload keys, int from, int to) {
        Workload.Source source = keys.source;
        for (int i = from; i < to; i++) {
            if (source == Workload.Source.LONG) {
                add(keys.longs[i]);
            } else if (source == Workload.Source.STRING) {
                add(keys.strings[i]);
            } else if (source == Workload.Source.BYTES) {
                add(keys.arrays[i]);
            } else if (source == Workload.Source.SEGMENT) {
                add(keys.segment, i * (long) keys.length, keys.length);
            } else {
                add(keys.digest(i));
            }
        }
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    @SuppressWarnings("IfChainToSwitch") // a switch on an enum loads from a table in each turn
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
            } else if (source == Workload.Source.SEGMENT) {
                hit = contains(keys.segment, i * (long) keys.length, keys.length);
            } else {
                hit = contains(keys.digest(i));
            }
            hits += hit ? 1 : 0;
        }
        return hits;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private void removeEach(Workload keys, int from, int to) {
        for (int i = from; i < to; i++) {
            remove(keys.source == Workload.Source.LONG ? keys.longs[i] : keys.digest(i));
        }
    }
}
