package io.offsieve.examples;

import io.offsieve.SetIndex;
import io.offsieve.SetIndexSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.SetIndexBuilder;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * The read path of a log-structured store. Each table file is sorted keys. The manifest embeds a set index, opened in
 * place, that says which tables may hold a key.
 */
final class LsmReads {
    private static final int TABLES = 32;
    private static final int KEYS_EACH = 5_000;
    private static final int MANIFEST_HEADER_BYTES = 64;

    private LsmReads() {}

    static void run(Path directory, PrintStream out) throws IOException {
        try (SetIndex index = Filters.openReadOnly(SetIndex.class, writeStore(directory))) {
            FileChannel[] tables = new FileChannel[TABLES];
            for (String name : index.names()) {
                tables[index.numberOf(name)] = FileChannel.open(directory.resolve(name));
            }
            int[] candidates = new int[index.maxSetsPerKey()];
            long withoutIndex = 0;
            long searched = 0;
            for (long key : new SplittableRandom(1)
                    .longs(20_000, 0, 2L * TABLES * KEYS_EACH)
                    .toArray()) {
                int holder = -1;
                // Newer tables have higher numbers, and the newest one that has the key wins.
                for (int i = index.setsOf(key, candidates) - 1; i >= 0 && holder < 0; i--, searched++) {
                    holder = search(tables[candidates[i]], key) ? candidates[i] : -1;
                }
                withoutIndex += TABLES - Math.max(0, holder);
                Examples.check((holder >= 0) == (key % 2 == 0), "a read gave the wrong answer");
            }
            for (FileChannel table : tables) {
                table.close();
            }
            Examples.saved(out, withoutIndex - searched, withoutIndex, "searches of table files on disk");
        }
    }

    /** Writes the tables and the manifest, and returns the index's place in the manifest. */
    private static Storage writeStore(Path directory) throws IOException {
        Path manifest = directory.resolve("manifest");
        try (SetIndexBuilder builder = Filters.builder(SetIndexSpec.of(0.004), OffHeap.memory());
                OutputStream out = Files.newOutputStream(manifest)) {
            // The tables' ranges all overlap; between them they hold the even keys.
            for (int i = 0; i < TABLES; i++) {
                long[] keys = LongStream.iterate(2L * i, key -> key + 2 * TABLES)
                        .limit(KEYS_EACH)
                        .toArray();
                ByteBuffer bytes = ByteBuffer.allocate(KEYS_EACH * Long.BYTES);
                bytes.asLongBuffer().put(keys);
                Files.write(directory.resolve(i + ".table"), bytes.array());
                int table = builder.addSet(i + ".table");
                Arrays.stream(keys).forEach(key -> builder.add(key, table));
            }
            out.write(new byte[MANIFEST_HEADER_BYTES]);
            try (SetIndex index = builder.build()) {
                return OffHeap.slice(manifest, MANIFEST_HEADER_BYTES, index.writeTo(out));
            }
        }
    }

    private static boolean search(FileChannel table, long key) throws IOException {
        ByteBuffer entry = ByteBuffer.allocate(Long.BYTES);
        for (long low = 0, high = KEYS_EACH - 1; low <= high; ) {
            long middle = (low + high) >>> 1;
            table.read(entry.clear(), middle * Long.BYTES);
            if (entry.getLong(0) == key) {
                return true;
            }
            low = entry.getLong(0) < key ? middle + 1 : low;
            high = entry.getLong(0) < key ? high : middle - 1;
        }
        return false;
    }
}
