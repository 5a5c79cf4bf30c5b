package io.offsieve.internal.kind.sets;

import io.offsieve.internal.memory.Bits;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns the memberships of a run of buckets, in the order of their hashes, into the bits that {@link BucketReader} reads.
 * A build runs it twice: to measure the buckets, and then to write them.
 */
final class BucketWriter implements Memberships.Visitor {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int FIRST_ROOM = 64;

    /** Where the buckets go. */
    record Target(SetsLayout layout, MemorySegment body) {
        void setStart(long bucket, long offset) {
            int width = layout.offsetBytes();
            for (int i = 0; i < width; i++) {
                body.set(ValueLayout.JAVA_BYTE, bucket * width + i, (byte) (offset >>> (Byte.SIZE * i)));
            }
        }
    }

    private final Shape shape;
    private final long[] commonBitOfSet;
    private final @Nullable Target target;
    private long bucket;
    private long offset;
    private int maxSetsPerKey;

    // The sets of the present fingerprint.
    private long fingerprint;
    private int[] sets = new int[FIRST_ROOM];
    private int setCount;
    private boolean setsInOrder = true;

    // The entries of the present bucket.
    private long[] fingerprints = new long[FIRST_ROOM];
    private long[] commonBits = new long[FIRST_ROOM];
    private int[] listedCounts = new int[FIRST_ROOM];
    private int entries;
    private int[] numbers = new int[FIRST_ROOM];
    private int listed;
    private byte[] bytes = {};

    /**
     * Starts a run of buckets.
     *
     * @param commonBitOfSet has each common set's bit, and 0 for every other set
     * @param target is null if the buckets are only to be measured
     */
    BucketWriter(Shape shape, long[] commonBitOfSet, long firstBucket, long offset, @Nullable Target target) {
        this.shape = shape;
        this.commonBitOfSet = commonBitOfSet;
        this.bucket = firstBucket;
        this.offset = offset;
        this.target = target;
    }

    @Override
    public void visit(long hash, int set) {
        long nextBucket = shape.bucket(hash);
        long nextFingerprint = shape.fingerprint(hash);
        if (nextBucket != bucket || nextFingerprint != fingerprint) {
            advanceTo(nextBucket);
            fingerprint = nextFingerprint;
        }
        if (setCount == sets.length) {
            sortSets();
            sets = Arrays.copyOf(sets, Math.max(sets.length, 2 * setCount));
        }
        setsInOrder &= setCount == 0 || sets[setCount - 1] < set;
        sets[setCount++] = set;
    }

    /** Ends the present fingerprint and all buckets before this one, and returns the offset that they reach. */
    long advanceTo(long nextBucket) {
        endFingerprint();
        for (; bucket < nextBucket; bucket++) {
            endBucket();
        }
        return offset;
    }

    int maxSetsPerKey() {
        return maxSetsPerKey;
    }

    /** One key's sets come in order, but several keys may share a fingerprint. */
    private void sortSets() {
        if (!setsInOrder) {
            int[] distinct =
                    Arrays.stream(sets, 0, setCount).sorted().distinct().toArray();
            System.arraycopy(distinct, 0, sets, 0, distinct.length);
            setCount = distinct.length;
            setsInOrder = true;
        }
    }

    private void endFingerprint() {
        sortSets();
        maxSetsPerKey = Math.max(maxSetsPerKey, setCount);
        if (listed + setCount > numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * (listed + setCount));
        }
        for (int i = 0; i < setCount; i++) {
            if (i == 0 || !shape.grouped()) {
                addEntry();
            }
            long bit = commonBitOfSet[sets[i]];
            commonBits[entries - 1] |= bit;
            listedCounts[entries - 1] += Bits.oneIfZero(bit);
            numbers[listed] = sets[i];
            listed += Bits.oneIfZero(bit);
        }
        setCount = 0;
    }

    private void addEntry() {
        if (entries == fingerprints.length) {
            fingerprints = Arrays.copyOf(fingerprints, 2 * entries);
            commonBits = Arrays.copyOf(commonBits, 2 * entries);
            listedCounts = Arrays.copyOf(listedCounts, 2 * entries);
        }
        fingerprints[entries] = fingerprint;
        commonBits[entries] = 0;
        listedCounts[entries++] = 0;
    }

    private void endBucket() {
        long bits = shape.slots()
                + entries * (1L + shape.remainderBits() + shape.commonSets())
                + (shape.grouped() ? entries + listed : 0)
                + (long) listed * shape.numberBits();
        int size = Math.toIntExact(Math.ceilDiv(bits, Byte.SIZE));
        if (target != null) {
            encode(size);
            target.setStart(bucket, offset);
            MemorySegment.copy(
                    bytes,
                    0,
                    target.body(),
                    ValueLayout.JAVA_BYTE,
                    target.layout().tableAt() + offset,
                    size);
        }
        offset += size;
        entries = 0;
        listed = 0;
    }

    private void encode(int size) {
        if (bytes.length < size + Long.BYTES) {
            bytes = new byte[2 * size + Long.BYTES];
        }
        Arrays.fill(bytes, 0, size, (byte) 0);
        int remainderBits = shape.remainderBits();
        for (int slot = 0, entry = 0; slot < shape.slots(); slot++) {
            while (entry < entries && fingerprints[entry] >>> remainderBits == slot) {
                entry++;
            }
            put((long) slot + entry, 1);
        }
        long bit = (long) shape.slots() + entries;
        for (int entry = 0; entry < entries; entry++, bit += remainderBits + shape.commonSets()) {
            put(bit, fingerprints[entry] & Bits.low(remainderBits));
            put(bit + remainderBits, commonBits[entry]);
        }
        for (int entry = 0; shape.grouped() && entry < entries; entry++) {
            bit += listedCounts[entry];
            put(bit++, 1);
        }
        for (int i = 0; i < listed; i++) {
            put((long) size * Byte.SIZE - (i + 1L) * shape.numberBits(), numbers[i]);
        }
    }

    private void put(long bit, long value) {
        int at = (int) (bit >>> 3);
        WORD.set(bytes, at, (long) WORD.get(bytes, at) | value << (bit & 7));
    }
}
