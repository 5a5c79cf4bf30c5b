package io.offsieve.jmh.sets;

import io.offsieve.BuildSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.SetIndex;
import io.offsieve.SetIndexSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.SetIndexBuilder;
import io.offsieve.offheap.OffHeap;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.openhft.chronicle.map.ChronicleMap;
import org.roaringbitmap.RoaringBitmap;

/**
 * Times the ways to find a user's sets, among 2,000 of which set i draws 6M / i of 10M users. The contestants take
 * turns on fresh random users, and each keeps its best round in CPU time, so that a busy machine treats them alike.
 */
public final class SetPeers {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int USERS = 10_000_000;
    private static final int SETS = 2_000;
    private static final int BATCH = 1_024;
    private static final int MANY = 128 * BATCH;
    private static final int FEW = 256;
    private static final int ROUNDS = 15;

    /** Looks up the first {@code users} of the queries, and returns how many sets it found. */
    private record Way(String name, long bytes, int users, IntToLongFunction lookUp) {}

    private final SplittableRandom random = new SplittableRandom(1);
    private final RoaringBitmap[] bitmaps = new RoaringBitmap[SETS];
    private final MembershipFilter[] fuses = new MembershipFilter[SETS];
    private final long[] queries = new long[MANY];
    private final int[] found = new int[BATCH * 64];
    private final int[] ends = new int[FEW + BATCH];
    private final BitSet bits = new BitSet(SETS);
    // The exact answer: user u has the sets from starts[u] up to starts[u + 1].
    private final int[] starts = new int[USERS + 1];
    private final short[] exact;
    private final SetIndex index;
    private final ChronicleMap<Long, byte[]> map;

    public SetPeers(double rate) {
        try (SetIndexBuilder builder = Filters.builder(SetIndexSpec.of(rate), OffHeap.memory())) {
            for (int i = 0; i < SETS; i++) {
                int set = builder.addSet("segment-" + i);
                BitSet drawn = new BitSet(USERS);
                random.ints(6_000_000 / (i + 1), 0, USERS).forEach(drawn::set);
                int[] users = drawn.stream().toArray();
                bitmaps[set] = RoaringBitmap.bitmapOf(users);
                bitmaps[set].runOptimize();
                fuses[set] = Filters.build(
                        BuildSpec.fuse(rate / SETS), Arrays.stream(users).asLongStream(), OffHeap.memory());
                for (int user : users) {
                    builder.add(user, set);
                    starts[user]++;
                }
            }
            index = builder.build();
        }
        Arrays.parallelPrefix(starts, Integer::sum);
        exact = new short[starts[USERS]];
        for (int set = SETS - 1; set >= 0; set--) {
            for (int user : bitmaps[set].toArray()) {
                exact[--starts[user]] = (short) set;
            }
        }
        map = ChronicleMap.of(Long.class, byte[].class)
                .entries(USERS)
                .averageValueSize(2.0 * exact.length / USERS)
                .create();
        for (int user = 0; user < USERS; user++) {
            ByteBuffer value = ByteBuffer.allocate(2 * (starts[user + 1] - starts[user]));
            value.asShortBuffer().put(exact, starts[user], value.capacity() / 2);
            map.put((long) user, value.array());
        }
    }

    public void compare() {
        long bytes = index.info().bytes();
        long fuseBytes = Stream.of(fuses).mapToLong(fuse -> fuse.info().bytes()).sum();
        long bitmapBytes = Stream.of(bitmaps)
                .mapToLong(RoaringBitmap::serializedSizeInBytes)
                .sum();
        List<Way> ways = new ArrayList<>(List.of(
                new Way("loop over fuse filters", fuseBytes, FEW, this::fuseLoop),
                new Way("fuse filters, a batch each", fuseBytes, FEW, this::fuseBatches),
                new Way("loop over RoaringBitmaps", bitmapBytes, FEW, this::bitmapLoop),
                new Way("Chronicle Map", map.offHeapMemoryUsed(), MANY, this::chronicle),
                new Way("set index, int[]", bytes, MANY, this::single),
                new Way("set index, BitSet", bytes, MANY, this::intoBits),
                new Way("set index, batch", bytes, MANY, this::batches)));
        double[] best = new double[ways.size()];
        Arrays.fill(best, Double.MAX_VALUE);
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < best.length; i++) {
                best[i] = Math.min(best[i], nanosPerUser(ways.get(i)));
            }
        }
        System.out.printf(
                Locale.ROOT, "%,d memberships; %s%n", exact.length, index.info().layout());
        for (int i = 0; i < best.length; i++) {
            Way way = ways.get(i);
            System.out.printf(
                    Locale.ROOT,
                    "%-28s %,9.0f ns %,7.1fx %,12d bytes %5.1f bits per membership %.2fx%n",
                    way.name,
                    best[i],
                    best[0] / best[i],
                    way.bytes,
                    8.0 * way.bytes / exact.length,
                    (double) way.bytes / fuseBytes);
        }
        reportRates();
    }

    private double nanosPerUser(Way way) {
        Arrays.setAll(queries, _ -> random.nextInt(USERS));
        long expected = Arrays.stream(queries, 0, way.users)
                .map(user -> starts[(int) user + 1] - starts[(int) user])
                .sum();
        long start = THREADS.getCurrentThreadCpuTime();
        long sets = way.lookUp.applyAsLong(way.users);
        long nanos = THREADS.getCurrentThreadCpuTime() - start;
        if (sets < expected) {
            throw new IllegalStateException(way.name + " missed a set");
        }
        return (double) nanos / way.users;
    }

    private void reportRates() {
        long wrong = 0;
        for (int user = 0; user < USERS; user++) {
            int count = index.setsOf(user, found);
            for (int i = starts[user]; i < starts[user + 1]; i++) {
                if (Arrays.binarySearch(found, 0, count, exact[i]) < 0) {
                    throw new IllegalStateException("the index lost a set of user " + user);
                }
            }
            wrong += count > starts[user + 1] - starts[user] ? 1 : 0;
        }
        long strangers =
                IntStream.range(USERS, 2 * USERS).filter(index::mightContain).count();
        System.out.printf(
                Locale.ROOT,
                "look-ups with a false set: %.3f%% of users, %.3f%% of strangers%n",
                100.0 * wrong / USERS,
                100.0 * strangers / USERS);
    }

    private long fuseLoop(int users) {
        long sets = 0;
        for (int i = 0; i < users; i++) {
            for (MembershipFilter fuse : fuses) {
                sets += fuse.mightContain(queries[i]) ? 1 : 0;
            }
        }
        return sets;
    }

    private long fuseBatches(int users) {
        return Stream.of(fuses)
                .mapToLong(fuse -> fuse.select(queries, 0, users, ends))
                .sum();
    }

    private long bitmapLoop(int users) {
        long sets = 0;
        for (int i = 0; i < users; i++) {
            for (RoaringBitmap bitmap : bitmaps) {
                sets += bitmap.contains((int) queries[i]) ? 1 : 0;
            }
        }
        return sets;
    }

    private long chronicle(int users) {
        long sets = 0;
        for (int i = 0; i < users; i++) {
            sets += Objects.requireNonNull(map.get(queries[i])).length / 2;
        }
        return sets;
    }

    private long single(int users) {
        long sets = 0;
        for (int i = 0; i < users; i++) {
            sets += index.setsOf(queries[i], found);
        }
        return sets;
    }

    private long intoBits(int users) {
        long sets = 0;
        for (int i = 0; i < users; i++) {
            sets += index.setsOf(queries[i], bits);
        }
        return sets;
    }

    private long batches(int users) {
        long sets = 0;
        for (int from = 0, answered; from < users; from += answered) {
            answered = index.setsOf(queries, from, Math.min(BATCH, users - from), ends, found);
            sets += ends[answered - 1];
        }
        return sets;
    }
}
