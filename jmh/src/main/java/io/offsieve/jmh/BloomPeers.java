package io.offsieve.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.io.api.Binary;

/** Other libraries' Bloom filters, and the machine's own limit. */
final class BloomPeers {
    private BloomPeers() {}

    static final class Guava extends Contestant {
        private final com.google.common.hash.BloomFilter<Object> filter;

        @SuppressWarnings("unchecked") // the shape decides which calls are made
        Guava(Cell cell) {
            Funnel<?> funnel = cell.shape().equals("long")
                    ? Funnels.longFunnel()
                    : cell.shape().startsWith("bytes") ? Funnels.byteArrayFunnel() : Funnels.stringFunnel(UTF_8);
            filter = com.google.common.hash.BloomFilter.create((Funnel<Object>) funnel, cell.keys(), cell.rate());
        }

        @Override
        void add(long key) {
            filter.put(key);
        }

        @Override
        boolean contains(long key) {
            return filter.mightContain(key);
        }

        @Override
        void add(String key) {
            filter.put(key);
        }

        @Override
        boolean contains(String key) {
            return filter.mightContain(key);
        }

        @Override
        void add(byte[] key) {
            filter.put(key);
        }

        @Override
        boolean contains(byte[] key) {
            return filter.mightContain(key);
        }

        @Override
        long bits() {
            return 8 * filter.serializedSize();
        }
    }

    static final class DataSketches extends Contestant {
        private final org.apache.datasketches.filters.bloomfilter.BloomFilter filter;

        DataSketches(Cell cell) {
            MemorySegment memory = Arena.ofAuto()
                    .allocate(BloomFilterBuilder.getSerializedFilterSizeByAccuracy(cell.keys(), cell.rate()), 64);
            filter = BloomFilterBuilder.initializeByAccuracy(cell.keys(), cell.rate(), 1, memory);
        }

        @Override
        void add(long key) {
            filter.update(key);
        }

        @Override
        boolean contains(long key) {
            return filter.query(key);
        }

        @Override
        void add(String key) {
            filter.update(key);
        }

        @Override
        boolean contains(String key) {
            return filter.query(key);
        }

        @Override
        void add(byte[] key) {
            filter.update(key);
        }

        @Override
        boolean contains(byte[] key) {
            return filter.query(key);
        }

        @Override
        long bits() {
            return filter.getCapacity();
        }
    }

    static final class Spark extends Contestant {
        private final org.apache.spark.util.sketch.BloomFilter filter;

        Spark(Cell cell) {
            filter = org.apache.spark.util.sketch.BloomFilter.create(cell.keys(), cell.rate());
        }

        @Override
        void add(long key) {
            filter.putLong(key);
        }

        @Override
        boolean contains(long key) {
            return filter.mightContainLong(key);
        }

        @Override
        void add(String key) {
            filter.putString(key);
        }

        @Override
        boolean contains(String key) {
            return filter.mightContainString(key);
        }

        @Override
        void add(byte[] key) {
            filter.putBinary(key);
        }

        @Override
        boolean contains(byte[] key) {
            return filter.mightContainBinary(key);
        }

        @Override
        long bits() {
            return filter.bitSize();
        }
    }

    static final class Parquet extends Contestant {
        private final BlockSplitBloomFilter filter;

        // This constructor neither rounds to a power of two nor clamps at 128 MiB.
        Parquet(int keys, double bitsPerKey) {
            filter = new BlockSplitBloomFilter(new byte[32 * (int) Math.ceil(keys * bitsPerKey / 256)]);
        }

        @Override
        void add(long key) {
            filter.insertHash(filter.hash(key));
        }

        @Override
        boolean contains(long key) {
            return filter.findHash(filter.hash(key));
        }

        @Override
        void add(String key) {
            filter.insertHash(filter.hash(Binary.fromString(key)));
        }

        @Override
        boolean contains(String key) {
            return filter.findHash(filter.hash(Binary.fromString(key)));
        }

        @Override
        void add(byte[] key) {
            filter.insertHash(filter.hash(Binary.fromConstantByteArray(key)));
        }

        @Override
        boolean contains(byte[] key) {
            return filter.findHash(filter.hash(Binary.fromConstantByteArray(key)));
        }

        @Override
        long bits() {
            return 8L * filter.getBitsetSize();
        }
    }

    /** One atomic OR or one load per key, with no hashing, in a table of our size. */
    static final class Limit extends Contestant {
        private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);

        private final long[] table;

        Limit(long bytes) {
            table = new long[Math.toIntExact(bytes / Long.BYTES)];
        }

        @Override
        void add(long key) {
            long _ = (long) WORDS.getAndBitwiseOr(table, index(key), 1L << key);
        }

        @Override
        boolean contains(long key) {
            return (table[index(key)] >>> key & 1) != 0;
        }

        @Override
        long bits() {
            return 64L * table.length;
        }

        private int index(long key) {
            return (int) Math.unsignedMultiplyHigh(key, table.length);
        }
    }
}
