package io.offsieve.jmh;

import io.offsieve.BloomSpec;
import io.offsieve.BuildSpec;
import io.offsieve.CountingSpec;
import io.offsieve.CuckooSpec;
import io.offsieve.Deduplicator;
import io.offsieve.FrequencyCap;
import io.offsieve.Keys;
import io.offsieve.MembershipFilter;
import io.offsieve.MutableFilter;
import io.offsieve.QuotientSpec;
import io.offsieve.RemovableFilter;
import io.offsieve.ScalableSpec;
import io.offsieve.SizedSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.SingleThreadFilters;
import io.offsieve.offheap.OffHeap;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Offsieve's kinds as contestants. */
final class Ours {
    private Ours() {}

    abstract static class Any extends Contestant {
        static final ThreadLocal<int[]> HITS = ThreadLocal.withInitial(() -> new int[BATCH]);

        /** Its file, if it has one that should go with it. */
        @Nullable
        Path file;

        abstract MembershipFilter filter();

        @Override
        boolean supports(Operation operation) {
            return operation != Operation.REMOVE || filter() instanceof RemovableFilter;
        }

        @Override
        boolean contains(long key) {
            return filter().mightContain(key);
        }

        @Override
        boolean contains(String key) {
            return filter().mightContain(key);
        }

        @Override
        long select(long[] keys, int from, int to) {
            return filter().select(keys, from, to - from, HITS.get());
        }

        @Override
        long select(String[] keys, int from, int to) {
            return filter().select(keys, from, to - from, HITS.get());
        }

        @Override
        boolean batchesStrings() {
            return true;
        }

        @Override
        long bits() {
            return 8 * filter().info().bytes();
        }

        @Override
        public void close() {
            filter().close();
            if (file != null) {
                Scratch.delete(file);
            }
        }
    }

    static final class Mutable extends Any {
        private final MutableFilter filter;

        Mutable(MutableFilter filter) {
            this.filter = filter;
        }

        @Override
        MembershipFilter filter() {
            return filter;
        }

        @Override
        void add(long key) {
            filter.add(key);
        }

        @Override
        void add(String key) {
            filter.add(key);
        }

        @Override
        void remove(long key) {
            ((RemovableFilter) filter).remove(key);
        }

        @Override
        void addAll(long[] keys, int from, int to) {
            filter.addAll(keys, from, to - from);
        }

        @Override
        void addAll(String[] keys, int from, int to) {
            filter.addAll(keys, from, to - from);
        }
    }

    static final class Dedupe extends Any {
        private final Deduplicator filter;

        Dedupe(Deduplicator filter) {
            this.filter = filter;
        }

        @Override
        boolean batchesStrings() {
            return false;
        }

        @Override
        MembershipFilter filter() {
            return filter;
        }

        @Override
        void add(long key) {
            filter.addIfAbsent(key);
        }

        @Override
        void addAll(long[] keys, int from, int to) {
            for (int at = from; at < to; at += BATCH) {
                filter.addAllIfAbsent(keys, at, Math.min(BATCH, to - at), HITS.get());
            }
        }
    }

    static final class Cap extends Any {
        static final int LIMIT = 3;

        private final FrequencyCap filter;

        Cap(FrequencyCap filter) {
            this.filter = filter;
        }

        @Override
        MembershipFilter filter() {
            return filter;
        }

        @Override
        boolean supports(Operation operation) {
            return operation != Operation.BATCH_ADD && super.supports(operation);
        }

        @Override
        void add(long key) {
            filter.tryIncrement(key, LIMIT);
        }
    }

    /** A filter that is built from all its keys, by its batch add. */
    static final class Built extends Any {
        private final Function<long[], MembershipFilter> build;
        private MembershipFilter filter = Filters.create(BloomSpec.of(1, 0.5), OffHeap.memory());

        Built(Function<long[], MembershipFilter> build) {
            this.build = build;
        }

        @Override
        MembershipFilter filter() {
            return filter;
        }

        @Override
        boolean supports(Operation operation) {
            return operation != Operation.ADD && operation != Operation.REMOVE;
        }

        @Override
        void add(long key) {
            throw new IllegalStateException("it is immutable");
        }

        @Override
        void addAll(long[] keys, int from, int to) {
            filter.close();
            filter = build.apply(keys);
        }
    }

    static MembershipFilter published(long[] keys, double rate, Function<Path, MembershipFilter> open) {
        Path file = Scratch.file();
        OffHeap.publish(file, storage -> Filters.build(BuildSpec.bloom(rate), keys, storage));
        return open.apply(file);
    }

    /** Runs every kind, several layouts, both modes, each storage and each key source until all are compiled. */
    static void runEverything() {
        int count = 20_000;
        for (double rate : new double[] {1e-2, 1e-4, 1e-6}) {
            List<SizedSpec<?, ? extends MutableFilter>> specs = List.of(
                    BloomSpec.of(count, rate),
                    CountingSpec.of(count, rate),
                    ScalableSpec.of(count, rate),
                    CuckooSpec.of(count, rate),
                    QuotientSpec.of(count, rate));
            for (SizedSpec<?, ? extends MutableFilter> spec : specs) {
                ByteBuffer buffer = ByteBuffer.allocateDirect((int) spec.plan().bytes());
                for (MutableFilter filter : List.<MutableFilter>of(
                        Filters.create(spec, OffHeap.memory()),
                        SingleThreadFilters.create(spec, OffHeap.buffer(buffer)),
                        Filters.create(spec, OffHeap.file(Scratch.file())))) {
                    exercise(filter, count);
                }
            }
        }
    }

    private static void exercise(MutableFilter filter, int count) {
        try (filter) {
            ByteBuffer bytes = ByteBuffer.allocateDirect(24);
            MemorySegment segment = MemorySegment.ofBuffer(bytes);
            long[] keys = new long[count];
            for (int i = 0; i < count; i++) {
                keys[i] =
                        Keys.of(bytes.putLong(0, i)) ^ Keys.of(segment) ^ Keys.utf8((i % 8 == 0 ? "ключ" : "key") + i);
                filter.add(keys[i]);
                filter.mightContain(keys[i] + (i & 1));
            }
            filter.select(keys, 0, count, new int[count]);
        }
    }
}
