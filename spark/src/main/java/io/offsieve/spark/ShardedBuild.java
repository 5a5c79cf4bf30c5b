package io.offsieve.spark;

import io.offsieve.BloomSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.bloom.BloomShards;
import io.offsieve.concurrent.Filters;
import io.offsieve.internal.Access;
import io.offsieve.internal.Draft;
import io.offsieve.internal.Header;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Backend;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Tuple2;

/**
 * Builds a Bloom filter by shuffling blocks of hashes to the tasks that fill its shards. No executor holds more than
 * a shard, and no task depends on another's memory, so retries and lost executors cannot lose a key.
 */
final class ShardedBuild {
    // What one task holds in unsent blocks, and what the driver fetches at a time.
    private static final int BUFFER_BYTES = 16 << 20;
    private static final int FETCH_BYTES = 128 << 20;

    private ShardedBuild() {}

    /** Takes one column of keys, and passes over its nulls. */
    static MembershipFilter build(Dataset<Row> keys, BloomSpec spec, Storage storage) {
        Header header = Header.plan(spec.request());
        BloomShards shards =
                new BloomShards(header, 16 * keys.sparkSession().sparkContext().defaultParallelism());
        JavaRDD<Tuple2<Integer, byte[]>> filled = keys.queryExecution()
                .toRdd()
                .toJavaRDD()
                .mapPartitionsToPair(rows -> new Blocks(rows, shards))
                .partitionBy(new HashPartitioner(shards.count()))
                .mapPartitionsWithIndex(
                        (shard, blocks) -> List.of(new Tuple2<>(shard, fill(shards, shard, blocks)))
                                .iterator(),
                        true);
        Draft draft = new Draft(header.sealedWith(header.bodyBytes()), body -> {
            int step = FETCH_BYTES / shards.bytes(0);
            for (int first = 0; first < shards.count(); first += step) {
                for (List<Tuple2<Integer, byte[]>> one :
                        filled.collectPartitions(IntStream.range(first, Math.min(shards.count(), first + step))
                                .toArray())) {
                    shards.place(one.getFirst()._1(), one.getFirst()._2(), body);
                }
            }
        });
        Backend.of(storage).create(draft, Access.READ_ONLY).close();
        return Filters.openReadOnly(storage);
    }

    private static byte[] fill(BloomShards shards, int shard, Iterator<Tuple2<Integer, byte[]>> blocks) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(shards.bytes(shard), 64);
            LongConsumer filler = shards.filler(shard, memory);
            while (blocks.hasNext()) {
                for (ByteBuffer block = ByteBuffer.wrap(blocks.next()._2()); block.hasRemaining(); ) {
                    filler.accept(block.getLong());
                }
            }
            return memory.toArray(ValueLayout.JAVA_BYTE);
        }
    }

    /** Sorts a partition's hashes into one block per shard, and yields each block when it is full. */
    private static final class Blocks implements Iterator<Tuple2<Integer, byte[]>> {
        private final Iterator<InternalRow> rows;
        private final BloomShards shards;
        private final ByteBuffer[] open;
        private final Deque<Tuple2<Integer, byte[]>> ready = new ArrayDeque<>();
        private int drained;

        Blocks(Iterator<InternalRow> rows, BloomShards shards) {
            this.rows = rows;
            this.shards = shards;
            this.open = new ByteBuffer[shards.count()];
            Arrays.setAll(
                    open, _ -> ByteBuffer.allocate(Math.clamp(BUFFER_BYTES / open.length, 256, 1 << 15) & -Long.BYTES));
        }

        @Override
        public boolean hasNext() {
            while (ready.isEmpty() && rows.hasNext()) {
                InternalRow row = rows.next();
                if (row.isNullAt(0)) {
                    continue;
                }
                long hash = shards.firstHash(row.getLong(0));
                for (int left = shards.hashesPerKey(); left > 0; left--, hash = shards.nextHash(hash)) {
                    int shard = shards.shardOf(hash);
                    if (!open[shard].putLong(hash).hasRemaining()) {
                        send(shard);
                    }
                }
            }
            while (ready.isEmpty() && drained < open.length) {
                send(drained++);
            }
            return !ready.isEmpty();
        }

        private void send(int shard) {
            if (open[shard].position() > 0) {
                ready.add(new Tuple2<>(shard, Arrays.copyOf(open[shard].array(), open[shard].position())));
                open[shard].clear();
            }
        }

        @Override
        public Tuple2<Integer, byte[]> next() {
            boolean _ = hasNext();
            return ready.remove();
        }
    }
}
