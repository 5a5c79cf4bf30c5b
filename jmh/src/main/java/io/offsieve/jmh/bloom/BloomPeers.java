package io.offsieve.jmh.bloom;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Contestant;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.io.api.Binary;

/** Other libraries' Bloom filters, and the machine's own limit. */
public final class BloomPeers {
    private BloomPeers() {}

    public static final class Guava extends Contestant {
        private final com.google.common.hash.BloomFilter<Object> filter;

        public Guava(Cell cell) {
            filter = com.google.common.hash.BloomFilter.create(funnel(cell), cell.keys(), cell.rate());
        }

        @SuppressWarnings("unchecked") // the shape decides which calls are made
        public static Funnel<Object> funnel(Cell cell) {
            Funnel<?> funnel = cell.shape().equals("long")
                    ? Funnels.longFunnel()
                    : cell.shape().startsWith("bytes") ? Funnels.byteArrayFunnel() : Funnels.stringFunnel(UTF_8);
            return (Funnel<Object>) funnel;
        }

        @Override
        public void add(long key) {
            filter.put(key);
        }

        @Override
        public boolean contains(long key) {
            return filter.mightContain(key);
        }

        @Override
        public void add(String key) {
            filter.put(key);
        }

        @Override
        public boolean contains(String key) {
            return filter.mightContain(key);
        }

        @Override
        public void add(byte[] key) {
            filter.put(key);
        }

        @Override
        public boolean contains(byte[] key) {
            return filter.mightContain(key);
        }

        @Override
        public long bits() {
            return 8 * filter.serializedSize();
        }
    }

    public static final class DataSketches extends Contestant {
        private final org.apache.datasketches.filters.bloomfilter.BloomFilter filter;

        private DataSketches(org.apache.datasketches.filters.bloomfilter.BloomFilter filter) {
            this.filter = filter;
        }

        public static DataSketches onHeap(Cell cell) {
            return new DataSketches(BloomFilterBuilder.createByAccuracy(cell.keys(), cell.rate(), 1));
        }

        public static DataSketches offHeap(Cell cell) {
            MemorySegment memory = Arena.ofAuto()
                    .allocate(BloomFilterBuilder.getSerializedFilterSizeByAccuracy(cell.keys(), cell.rate()), 64);
            return new DataSketches(BloomFilterBuilder.initializeByAccuracy(cell.keys(), cell.rate(), 1, memory));
        }

        @Override
        public void add(long key) {
            filter.update(key);
        }

        @Override
        public boolean contains(long key) {
            return filter.query(key);
        }

        @Override
        public void add(String key) {
            filter.update(key);
        }

        @Override
        public boolean contains(String key) {
            return filter.query(key);
        }

        @Override
        public void add(byte[] key) {
            filter.update(key);
        }

        @Override
        public boolean contains(byte[] key) {
            return filter.query(key);
        }

        @Override
        public void add(MemorySegment keys, long offset, int length) {
            filter.update(keys.asSlice(offset, length));
        }

        @Override
        public boolean contains(MemorySegment keys, long offset, int length) {
            return filter.query(keys.asSlice(offset, length));
        }

        @Override
        public long bits() {
            return filter.getCapacity();
        }
    }

    public static final class Spark extends Contestant {
        private final org.apache.spark.util.sketch.BloomFilter filter;

        public Spark(Cell cell) {
            filter = org.apache.spark.util.sketch.BloomFilter.create(cell.keys(), cell.rate());
        }

        @Override
        public void add(long key) {
            filter.putLong(key);
        }

        @Override
        public boolean contains(long key) {
            return filter.mightContainLong(key);
        }

        @Override
        public void add(String key) {
            filter.putString(key);
        }

        @Override
        public boolean contains(String key) {
            return filter.mightContainString(key);
        }

        @Override
        public void add(byte[] key) {
            filter.putBinary(key);
        }

        @Override
        public boolean contains(byte[] key) {
            return filter.mightContainBinary(key);
        }

        @Override
        public long bits() {
            return filter.bitSize();
        }
    }

    public static final class Parquet extends Contestant {
        private final BlockSplitBloomFilter filter;

        // This constructor neither rounds to a power of two nor clamps at 128 MiB.
        public Parquet(int keys, double bitsPerKey) {
            filter = new BlockSplitBloomFilter(new byte[32 * (int) Math.ceil(keys * bitsPerKey / 256)]);
        }

        @Override
        public void add(long key) {
            filter.insertHash(filter.hash(key));
        }

        @Override
        public boolean contains(long key) {
            return filter.findHash(filter.hash(key));
        }

        @Override
        public void add(String key) {
            filter.insertHash(filter.hash(Binary.fromString(key)));
        }

        @Override
        public boolean contains(String key) {
            return filter.findHash(filter.hash(Binary.fromString(key)));
        }

        @Override
        public void add(byte[] key) {
            filter.insertHash(filter.hash(Binary.fromConstantByteArray(key)));
        }

        @Override
        public boolean contains(byte[] key) {
            return filter.findHash(filter.hash(Binary.fromConstantByteArray(key)));
        }

        @Override
        public long bits() {
            return 8L * filter.getBitsetSize();
        }
    }

    /** One atomic OR or one load per key, with no hashing, in a table of our size. */
    public static final class Limit extends Contestant {
        private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);

        private final long[] table;

        public Limit(long bytes) {
            table = new long[Math.toIntExact(bytes / Long.BYTES)];
        }

        @Override
        public void add(long key) {
            long _ = (long) WORDS.getAndBitwiseOr(table, index(key), 1L << key);
        }

        @Override
        public boolean contains(long key) {
            return (table[index(key)] >>> key & 1) != 0;
        }

        @Override
        public long bits() {
            return 64L * table.length;
        }

        private int index(long key) {
            return (int) Math.unsignedMultiplyHigh(key, table.length);
        }
    }
}
