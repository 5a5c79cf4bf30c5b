package io.offsieve.jmh;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.BuildSpec;
import io.offsieve.FilterStats;
import io.offsieve.MembershipFilter;
import io.offsieve.SizedSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.SingleThreadFilters;
import io.offsieve.jmh.contest.Contestant;
import io.offsieve.jmh.contest.Forked;
import io.offsieve.jmh.contest.Operation;
import io.offsieve.jmh.contest.Workload;
import io.offsieve.offheap.OffHeap;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.fastfilter.Filter;
import org.fastfilter.xor.Xor8;
import org.fastfilter.xor.XorFuse8;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The calls that handle a whole filter instead of a key. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public class CallBenchmark extends Forked {
    static final String MEGABYTES = "200";

    private static final int SMALL_KEYS = 1000;
    // A call of many microseconds takes this long to be made as often as the optimising compiler requires.
    private static final int LONG_WARM_UP_SECONDS = 4;
    private static final BuildSpec FUSE = BuildSpec.fuse(0.0039);
    private static final BloomSpec SMALL_BLOOM = BloomSpec.of(SMALL_KEYS, 0.01);

    /** The size of the large tables. */
    @State(Scope.Thread)
    public static class Size {
        @Param(MEGABYTES)
        public int megabytes;
    }

    /** A large filter at half of its capacity. */
    @State(Scope.Thread)
    public static class HalfFull {
        @Param({"bloom", "counting", "scalable", "guava", "cuckoo", "quotient", "dedupe", "cap"})
        public String kind;

        MembershipFilter filter;

        @Setup
        public void fill(Size size) {
            filter = halfFull(kind, size.megabytes);
        }

        @TearDown
        public void close() {
            filter.close();
        }
    }

    /** As many bytes as a large filter has. */
    @State(Scope.Thread)
    public static class Words {
        long[] words;

        @Setup
        public void fill(Size size) {
            words = new long[size.megabytes * (1_000_000 / Long.BYTES)];
            Arrays.setAll(words, Workload::key);
        }
    }

    /** A half full Bloom filter, and an empty one of its shape. */
    @State(Scope.Thread)
    public static class Pair {
        @Param({"shared", "single-thread"})
        public String mode;

        MembershipFilter source;
        BloomFilter target;

        @Setup
        public void fill(Size size) {
            source = halfFull("bloom", size.megabytes);
            BloomSpec spec = (BloomSpec) spec("bloom", size.megabytes);
            target = mode.equals("shared")
                    ? Filters.create(spec, OffHeap.memory())
                    : SingleThreadFilters.create(spec, OffHeap.memory());
        }

        @Setup(Level.Invocation)
        public void empty() {
            target.clear();
        }

        @TearDown
        public void close() {
            source.close();
            target.close();
        }
    }

    /** Inputs that change with each call, so that neither a cache nor the branch predictor can learn them. */
    @State(Scope.Thread)
    public static class Inputs {
        private final long[][] keySets = LongStream.range(0, 64)
                .mapToObj(set -> LongStream.range(set * SMALL_KEYS, (set + 1) * SMALL_KEYS)
                        .map(Workload::key)
                        .toArray())
                .toArray(long[][]::new);
        private int calls;

        long[] keys() {
            return keySets[Math.floorMod(calls++, keySets.length)];
        }

        long capacity() {
            return SMALL_KEYS + Math.floorMod(Workload.key(calls++), 1_000_000L);
        }
    }

    static SizedSpec<?, ?> spec(String kind, int megabytes) {
        return Contestants.spec(kind, capacity(kind, megabytes), rate(kind));
    }

    private static double rate(String kind) {
        return switch (kind) {
            case "dedupe", "cap" -> 1e-9;
            case "cuckoo", "quotient" -> 0.001;
            default -> 0.01;
        };
    }

    private static int capacity(String kind, int megabytes) {
        int sample = 10_000_000;
        return (int) (1e6 * megabytes * sample / Contestants.plannedBytes(kind, sample, rate(kind)));
    }

    private static MembershipFilter halfFull(String kind, int megabytes) {
        MembershipFilter filter = Filters.create(spec(kind, megabytes), OffHeap.memory());
        Contestant writer = Contestants.around(filter);
        // The guava kind is slow to fill, and counting its bits takes as long at any fill.
        int keys = capacity(kind, megabytes) / (kind.equals("guava") ? 20 : 2);
        long[] batch = new long[Contestant.BATCH];
        for (long at = 0; at < keys; at += batch.length) {
            long first = at;
            Arrays.setAll(batch, i -> first + i);
            if (writer.supports(Operation.BATCH_ADD)) {
                writer.addAll(batch, 0, batch.length);
            } else {
                Arrays.stream(batch).forEach(writer::add);
            }
        }
        return filter;
    }

    @Benchmark
    public long read(Words state) {
        long sum = 0;
        for (long word : state.words) {
            sum += word;
        }
        return sum;
    }

    @Benchmark
    public FilterStats computeStats(HalfFull state) {
        return state.filter.computeStats();
    }

    @Benchmark
    public void union(Pair state) {
        state.target.union(state.source);
    }

    @Benchmark
    @Warmup(iterations = 1, time = LONG_WARM_UP_SECONDS)
    public void buildFuse(Inputs inputs) {
        Filters.build(FUSE, inputs.keys(), OffHeap.memory()).close();
    }

    @Benchmark
    @Warmup(iterations = 1, time = LONG_WARM_UP_SECONDS)
    public Filter buildXorFuse8(Inputs inputs) {
        return XorFuse8.construct(inputs.keys());
    }

    @Benchmark
    @Warmup(iterations = 1, time = LONG_WARM_UP_SECONDS)
    public Filter buildXor8(Inputs inputs) {
        return Xor8.construct(inputs.keys());
    }

    @Benchmark
    public BloomSpec makeSpec(Inputs inputs) {
        return BloomSpec.of(inputs.capacity(), 0.01);
    }

    @Benchmark
    @Warmup(iterations = 1, time = LONG_WARM_UP_SECONDS)
    public void createAndClose() {
        Filters.create(SMALL_BLOOM, OffHeap.memory()).close();
    }
}
