package io.offsieve.jmh.guava;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import com.sun.management.ThreadMXBean;
import io.offsieve.guava.GuavaFilter;
import io.offsieve.guava.GuavaFilters;
import io.offsieve.offheap.OffHeap;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Times Guava and Offsieve on the same bytes and keys, and prints one row. They take turns in one JVM and are timed by the
 * thread's own processor time, so the ratios hold on a busy machine. It fails if their answers or bytes differ.
 */
public final class SameBytes {
    private static final int KEYS = 100_000;
    private static final int BATCH = 1000;
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 7;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private enum Step {
        GUAVA_PUT,
        PUT,
        BATCH_PUT,
        GUAVA_QUERY,
        QUERY,
        BATCH_QUERY
    }

    private final String shape;
    private final Funnel<Object> funnel;
    private final int[] hits = new int[BATCH];
    private BloomFilter<Object> guava;
    private GuavaFilter<Object> single;
    private GuavaFilter<Object> batched;
    private long[] numbers = {};
    private Object[] objects = {};

    @SuppressWarnings("unchecked") // the shape decides which keys are passed
    private SameBytes(String shape, int capacity) throws IOException {
        this.shape = shape;
        Funnel<?> typed = switch (shape) {
            case "long" -> Funnels.longFunnel();
            case "string16" -> Funnels.stringFunnel(UTF_8);
            case "bytes64" -> Funnels.byteArrayFunnel();
            default -> throw new IllegalArgumentException("the shape must be long, string16 or bytes64");
        };
        this.funnel = (Funnel<Object>) typed;
        load(capacity);
    }

    /** A small filter starts empty. A large one starts with half of its bits set, as at capacity. */
    private void load(int capacity) throws IOException {
        int words = (int) (BloomFilter.create(funnel, capacity, 0.01).serializedSize() / Long.BYTES);
        ByteBuffer stream = ByteBuffer.allocate(6 + words * Long.BYTES)
                .put((byte) 1)
                .put((byte) 7)
                .putInt(words);
        new SplittableRandom(1).longs(capacity > KEYS ? words : 0).forEach(stream::putLong);
        guava = BloomFilter.readFrom(new ByteArrayInputStream(stream.array()), funnel);
        single = GuavaFilters.readFrom(new ByteArrayInputStream(stream.array()), funnel, OffHeap.memory());
        batched = single.copy(OffHeap.memory());
    }

    private void use(LongStream keys) {
        numbers = keys.toArray();
        objects = shape.equals("string16") ? new String[KEYS] : new byte[shape.equals("long") ? 0 : KEYS][];
        Arrays.setAll(objects, i -> {
            String text = HexFormat.of().toHexDigits(numbers[i]);
            return objects instanceof String[] ? text : text.repeat(4).getBytes(UTF_8);
        });
    }

    // Each library has its own loops, in which numbers are boxed at the call, as in a program that came from Guava.
    private int guavaCalls(boolean put, int from) {
        int found = 0;
        for (int i = from; i < from + BATCH; i++) {
            Object key = objects.length == 0 ? Long.valueOf(numbers[i]) : objects[i];
            found += (put ? guava.put(key) : guava.mightContain(key)) ? 1 : 0;
        }
        return found;
    }

    private int singleCalls(boolean put, int from) {
        int found = 0;
        for (int i = from; i < from + BATCH; i++) {
            Object key = objects.length == 0 ? Long.valueOf(numbers[i]) : objects[i];
            found += (put ? single.put(key) : single.mightContain(key)) ? 1 : 0;
        }
        return found;
    }

    private int addBatch(int from) {
        switch (objects) {
            case String[] texts -> batched.filter().addAll(texts, from, BATCH);
            case byte[][] arrays when arrays.length > 0 -> batched.filter().addAll(arrays, from, BATCH);
            default -> batched.filter().addAll(numbers, from, BATCH);
        }
        return 0;
    }

    private int selectBatch(int from) {
        return switch (objects) {
            case String[] texts -> batched.filter().select(texts, from, BATCH, hits);
            case byte[][] arrays when arrays.length > 0 -> batched.filter().select(arrays, from, BATCH, hits);
            default -> batched.filter().select(numbers, from, BATCH, hits);
        };
    }

    private long run(Step step) {
        long found = 0;
        for (int from = 0; from < KEYS; from += BATCH) {
            found += switch (step) {
                case GUAVA_PUT, GUAVA_QUERY -> guavaCalls(step == Step.GUAVA_PUT, from);
                case PUT, QUERY -> singleCalls(step == Step.PUT, from);
                case BATCH_PUT -> addBatch(from);
                case BATCH_QUERY -> selectBatch(from);
            };
        }
        return found;
    }

    private String measure(int capacity) throws IOException {
        SplittableRandom random = new SplittableRandom(2);
        double[][] nanos = new double[Step.values().length][ROUNDS];
        long[] found = new long[nanos.length];
        long[] allocated = new long[nanos.length];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            if (capacity <= KEYS) {
                single.close();
                batched.close();
                load(capacity);
            }
            use(random.longs(KEYS));
            for (int step = 0; step < nanos.length; step++) {
                if (Step.values()[step] == Step.GUAVA_QUERY) {
                    use(LongStream.of(numbers).map(member -> random.nextBoolean() ? member : random.nextLong()));
                }
                long bytes = THREADS.getCurrentThreadAllocatedBytes();
                long start = THREADS.getCurrentThreadCpuTime();
                found[step] = run(Step.values()[step]);
                nanos[step][Math.max(0, round)] = (double) (THREADS.getCurrentThreadCpuTime() - start) / KEYS;
                allocated[step] = (THREADS.getCurrentThreadAllocatedBytes() - bytes) / KEYS;
            }
            require(found[0] == found[1] && found[3] == found[4] && found[3] == found[5]);
        }
        require(single.toGuava().equals(guava) && batched.toGuava().equals(guava));
        StringBuilder row = new StringBuilder(String.format(Locale.ROOT, "| %,d %s |", capacity, shape));
        for (int step = 0; step < nanos.length; step++) {
            double ratio = median(nanos[step / 3 * 3]) / median(nanos[step]);
            row.append(String.format(Locale.ROOT, " %.0f", median(nanos[step])));
            row.append(step % 3 == 0 ? " |" : String.format(Locale.ROOT, " (%.2fx) |", ratio));
        }
        return row + " " + Math.max(allocated[0], allocated[3]) + " | "
                + Math.max(Math.max(allocated[1], allocated[2]), Math.max(allocated[4], allocated[5])) + " |";
    }

    private static void require(boolean same) {
        if (!same) {
            throw new IllegalStateException("the filters differ");
        }
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    /** Takes a capacity and a key shape. */
    public static void main(String[] args) throws IOException {
        int capacity = Integer.parseInt(args[0]);
        System.out.println(new SameBytes(args[1], capacity).measure(capacity));
    }
}
