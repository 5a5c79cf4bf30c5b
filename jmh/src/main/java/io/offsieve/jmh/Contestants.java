package io.offsieve.jmh;

import io.offsieve.BloomSpec;
import io.offsieve.BuildSpec;
import io.offsieve.CountingSpec;
import io.offsieve.CuckooSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.MutableFilter;
import io.offsieve.QuotientSpec;
import io.offsieve.ScalableSpec;
import io.offsieve.SizedSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.ReloadingFilter;
import io.offsieve.concurrent.SingleThreadFilters;
import io.offsieve.offheap.OffHeap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.fastfilter.bloom.BlockedBloom;
import org.fastfilter.bloom.count.CountingBloom;
import org.fastfilter.bloom.count.SuccinctCountingBlockedBloom;

/** Makes contestants by name. */
final class Contestants {
    private static final String LOCKED = "locked ";

    private Contestants() {}

    static Supplier<Contestant> factory(Cell cell) {
        int keys = cell.keys();
        double rate = cell.rate();
        if (cell.contestant().startsWith(LOCKED)) {
            Supplier<Contestant> inner = factory(cell.of(cell.contestant().substring(LOCKED.length())));
            return () -> new VariantPeers.Locked(inner.get());
        }
        return switch (cell.contestant()) {
            case "Offsieve Bloom" -> ours(BloomSpec.of(keys, rate));
            case "Offsieve single-thread" -> {
                BloomSpec spec = BloomSpec.of(keys, rate);
                yield () -> new Ours.Mutable(SingleThreadFilters.create(spec, OffHeap.memory()));
            }
            case "Offsieve counting" -> ours(CountingSpec.of(keys, rate));
            case "Offsieve scalable" -> ours(ScalableSpec.of(Math.max(1, keys / 6), rate));
            case "Offsieve cuckoo" -> ours(CuckooSpec.of(keys, rate));
            case "Offsieve quotient" -> ours(QuotientSpec.of(keys, rate));
            case "Offsieve fuse" ->
                () -> new Ours.Built(all -> Filters.build(BuildSpec.fuse(rate), all, OffHeap.memory()));
            case "Offsieve sealed file" ->
                () -> new Ours.Built(
                        all -> Ours.published(all, rate, file -> Filters.openReadOnly(OffHeap.file(file))));
            case "Offsieve reloading" -> () -> new Ours.Built(all -> Ours.published(all, rate, ReloadingFilter::open));
            case "Offsieve dedupe" ->
                () -> new Ours.Dedupe(DedupeSpec.of(keys, rate).withWindow(DedupePeers.WINDOW));
            case "Offsieve dedupe for good" -> () -> new Ours.Dedupe(DedupeSpec.of(keys, rate));
            case "Guava" -> () -> new BloomPeers.Guava(cell);
            case "DataSketches" -> () -> new BloomPeers.DataSketches(cell);
            case "Spark" -> () -> new BloomPeers.Spark(cell);
            case "Parquet" -> calibrated(cell, 0.25, BloomPeers.Parquet::new);
            case "FastFilter" ->
                calibrated(cell, 1, (n, bits) -> new VariantPeers.FastFilter(BlockedBloom.class, n, bits.intValue()));
            case "FastFilter counting" ->
                calibrated(
                        cell,
                        0.25,
                        (n, bits) -> new VariantPeers.FastFilter(
                                CountingBloom.class, n, bits, (int) Math.round(bits * Math.log(2))));
            case "FastFilter succinct" ->
                calibrated(
                        cell,
                        1,
                        (n, bits) ->
                                new VariantPeers.FastFilter(SuccinctCountingBlockedBloom.class, n, bits.intValue(), 4));
            case "FastFilter cuckoo" -> () -> new VariantPeers.FastCuckoo(cell);
            case "FastFilter fuse" -> VariantPeers.FastFuse::new;
            case "CuckooFilter4J" -> () -> new VariantPeers.Cuckoo4J(cell);
            case "Commons counting" -> () -> new VariantPeers.Commons(cell);
            case "Guava pair" -> () -> new DedupePeers.GuavaPair(cell);
            case "Caffeine" -> () -> new DedupePeers.CaffeineCache(cell);
            case "Chronicle Map" -> () -> new DedupePeers.Chronicle(cell);
            case "Redis" -> DedupePeers.Redis::new;
            case "bare access" -> () -> new BloomPeers.Limit(cell);
            default -> throw new IllegalArgumentException("no contestant is named " + cell.contestant());
        };
    }

    private static Supplier<Contestant> ours(SizedSpec<?, ? extends MutableFilter> spec) {
        return () -> new Ours.Mutable(Filters.create(spec, OffHeap.memory()));
    }

    /** For peers that are sized in bits per key: the fewest that give the rate on a trial filter. */
    private static Supplier<Contestant> calibrated(
            Cell cell, double step, BiFunction<Integer, Double, Contestant> make) {
        int keys = 100_000;
        long probes = (long) Math.min(2e7, 4000 / cell.rate());
        for (double bits = Math.floor(-Math.log(cell.rate()) / 0.48); ; bits += step * Math.ceil(bits / 16)) {
            Contestant trial = make.apply(keys, bits);
            LongStream.range(0, keys).map(Workload::key).forEach(trial::add);
            if (LongStream.range(-probes, 0)
                            .map(Workload::key)
                            .filter(trial::contains)
                            .count()
                    <= 1.1 * cell.rate() * probes) {
                double found = bits;
                return () -> make.apply(cell.keys(), found);
            }
        }
    }
}
