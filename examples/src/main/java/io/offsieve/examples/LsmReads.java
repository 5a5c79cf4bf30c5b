package io.offsieve.examples;

import io.offsieve.BuildSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The read path of a log-structured store: each table file is sorted keys, then a filter that is opened in place. */
final class LsmReads {
    private static final int TABLES = 8;
    private static final int KEYS_EACH = 20_000;
    private static final long FILTER_OFFSET = (long) KEYS_EACH * Long.BYTES;

    private LsmReads() {}

    private record Table(FileChannel data, MembershipFilter filter) {
        static Table write(Path file, long[] sortedKeys) throws IOException {
            try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
                    MembershipFilter filter = Filters.build(BuildSpec.fuse(0.004), sortedKeys, OffHeap.memory())) {
                ByteBuffer keys = ByteBuffer.allocate((int) FILTER_OFFSET);
                keys.asLongBuffer().put(sortedKeys);
                Channels.newOutputStream(out).write(keys.array());
                long length = filter.writeTo(out);
                return new Table(
                        FileChannel.open(file), Filters.openReadOnly(OffHeap.slice(file, FILTER_OFFSET, length)));
            }
        }

        boolean search(long key) throws IOException {
            ByteBuffer entry = ByteBuffer.allocate(Long.BYTES);
            for (long low = 0, high = KEYS_EACH - 1; low <= high; ) {
                long middle = (low + high) >>> 1;
                data.read(entry.clear(), middle * Long.BYTES);
                if (entry.getLong(0) == key) {
                    return true;
                }
                low = entry.getLong(0) < key ? middle + 1 : low;
                high = entry.getLong(0) < key ? high : middle - 1;
            }
            return false;
        }
    }

    static void run(Path directory, PrintStream out) throws IOException {
        // The tables' ranges all overlap; between them they hold the even keys.
        List<Table> tables = new ArrayList<>();
        for (int i = 0; i < TABLES; i++) {
            tables.add(Table.write(
                    directory.resolve(i + ".table"),
                    LongStream.iterate(2L * i, key -> key + 2 * TABLES)
                            .limit(KEYS_EACH)
                            .toArray()));
        }
        long considered = 0;
        long searched = 0;
        for (long key : new SplittableRandom(1)
                .longs(20_000, 0, 2L * TABLES * KEYS_EACH)
                .toArray()) {
            boolean found = false;
            for (int i = 0; i < TABLES && !found; i++, considered++) {
                if (tables.get(i).filter.mightContain(key)) {
                    searched++;
                    found = tables.get(i).search(key);
                }
            }
            Examples.check(found == (key % 2 == 0), "a read gave the wrong answer");
        }
        for (Table table : tables) {
            table.filter.close();
            table.data.close();
        }
        Examples.saved(out, considered - searched, considered, "searches of table files on disk");
    }
}
