package io.offsieve.cli.demo;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.cli.input.Batch;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * A child process of the demo, which adds or checks its share of the keys. It prints its process id, the number of keys
 * that it added or found, the nanoseconds it took and, if it checks, the number of false positives.
 */
final class DemoChild {
    static final long PROBES = 5000L * Batch.USUAL_SIZE;

    private DemoChild() {}

    public static void main(String[] args) throws IOException {
        try (FileChannel channel = FileChannel.open(Path.of(args[1]));
                Arena arena = Arena.ofConfined()) {
            MemorySegment keys = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            long count = keys.byteSize() / Long.BYTES;
            BloomSpec spec = BloomSpec.of(count, Double.parseDouble(args[3]));
            Storage file = OffHeap.file(Path.of(args[2]));
            boolean adding = args[0].equals("add");
            try (BloomFilter filter = adding ? Filters.openOrCreate(spec, file) : Filters.openReadOnly(spec, file)) {
                System.out.println("ready");
                System.in.transferTo(OutputStream.nullOutputStream());
                long from = count * Long.parseLong(args[4]) / Long.parseLong(args[5]);
                long to = count * (Long.parseLong(args[4]) + 1) / Long.parseLong(args[5]);
                System.out.println(ProcessHandle.current().pid() + " " + work(filter, adding, keys, from, to));
            }
        }
    }

    private static String work(BloomFilter filter, boolean adding, MemorySegment keys, long from, long to) {
        long[] batch = new long[Batch.USUAL_SIZE];
        int[] hits = new int[batch.length];
        long handled = 0;
        long start = System.nanoTime();
        for (long at = from; at < to; at += batch.length) {
            int count = (int) Math.min(batch.length, to - at);
            MemorySegment.copy(keys, ValueLayout.JAVA_LONG, at * Long.BYTES, batch, 0, count);
            if (adding) {
                filter.addAll(batch, 0, count);
            }
            handled += adding ? count : filter.select(batch, 0, count, hits);
        }
        if (adding) {
            return handled + " " + (System.nanoTime() - start);
        }
        // Small negative numbers serve as absent keys: the demo adds none, and a line hashes to one with chance 1e-12.
        long falsePositives = 0;
        start = System.nanoTime();
        for (long absent = -PROBES; absent < 0; ) {
            for (int i = 0; i < batch.length; i++) {
                batch[i] = absent++;
            }
            falsePositives += filter.select(batch, 0, batch.length, hits);
        }
        return handled + " " + (System.nanoTime() - start) + " " + falsePositives;
    }
}
