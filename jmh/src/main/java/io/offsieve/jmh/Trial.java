package io.offsieve.jmh;

import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Contestant;
import io.offsieve.jmh.contest.Operation;
import io.offsieve.jmh.contest.Ours;
import io.offsieve.jmh.contest.Workload;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One cell's filters and keys, and the operations on them. It fails if a member is ever missed. */
final class Trial implements AutoCloseable {
    /** Each step handles at least this many keys: more than a branch predictor or the cache can learn. */
    static final int STEP_KEYS = 1 << 21;
    // A new thread often starts on its parent's core, and a step is over before it has been moved.
    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());

    // Files are slow to make, so a step of two processes fills fewer.
    private static final int MAX_FILES = 64;
    private static final long HALF_WARM_UP_NANOS = 750_000_000;

    private final Cell cell;
    private final @Nullable Partner partner;
    private final Supplier<Contestant> factory;
    private final int stepKeys;
    private final Workload members;
    private final Workload mixed;
    private final Workload hits;
    private final Workload misses;
    // A small filter fills too quickly to time, so a step fills several.
    private final List<Contestant> filters = new ArrayList<>();
    private final long heapWithoutFilters;
    private boolean full;

    Trial(Cell cell, int stepKeys, boolean isPartner) {
        this.cell = cell;
        this.partner = cell.setting() == Cell.Setting.PROCESSES && !isPartner ? Partner.get() : null;
        this.factory = Contestants.factory(cell);
        this.stepKeys = stepKeys;
        SplittableRandom random = new SplittableRandom(1);
        members = new Workload(cell.shape(), LongStream.range(0, cell.keys()));
        mixed = new Workload(
                cell.shape(),
                random.longs(stepKeys, 0, cell.keys())
                        .map(member -> random.nextBoolean() ? member : random.nextLong() | Long.MIN_VALUE));
        hits = new Workload(cell.shape(), random.longs(stepKeys, 0, cell.keys()));
        misses = new Workload(cell.shape(), LongStream.range(-stepKeys, 0));
        heapWithoutFilters = heapInUse();
        filters.add(factory.get());
        follow("begin", cell.encode(), Integer.toString(stepKeys));
    }

    /** Returns a trial whose operations have been compiled on a smaller one. */
    static Trial warmedUp(Cell cell, List<Operation> operations) {
        if (cell.setting() == Cell.Setting.MIXED) {
            Ours.runEverything();
        }
        // A round trip per key is too slow for millions of them.
        boolean remote = cell.contestant().equals("Redis");
        int stepKeys = remote ? 20_000 : cell.shape().equals("long") ? STEP_KEYS : STEP_KEYS / 4;
        warmUp(cell, stepKeys / 4, operations);
        return new Trial(remote ? cell.withKeys(Math.min(cell.keys(), 200_000)) : cell, stepKeys, false);
    }

    private static void warmUp(Cell cell, int stepKeys, List<Operation> operations) {
        try (Trial small = new Trial(cell.withKeys(Math.min(cell.keys(), stepKeys)), stepKeys, false)) {
            small.repeat(operations);
            if (cell.setting() == Cell.Setting.WIDE) {
                small.useWideKey();
            }
            small.repeat(operations);
        }
    }

    private void repeat(List<Operation> operations) {
        long end = System.nanoTime() + HALF_WARM_UP_NANOS;
        while (System.nanoTime() - end < 0) {
            operations.stream().filter(this::supports).forEach(this::step);
        }
    }

    private void useWideKey() {
        if (members.source != Workload.Source.STRING) {
            throw new IllegalArgumentException("the setting wide needs string keys, not " + cell.shape());
        }
        try (Contestant filter = factory.get()) {
            if (!filter.isBuilt()) {
                filter.add("ключ");
            }
            filter.contains("ключ");
        }
    }

    private void follow(String... order) {
        if (partner != null) {
            partner.order(order);
            partner.await();
        }
    }

    boolean supports(Operation operation) {
        return filters.getFirst().supports(operation);
    }

    /** Whether filling it takes so long that it should be done only once. */
    boolean isLarge() {
        return cell.keys() > 2 * stepKeys;
    }

    /** Untimed: empties or fills the filters, as the operation needs. Returns the number of keys in its step. */
    int prepare(Operation operation) {
        if (!operation.fills() && !full) {
            step(supports(Operation.BATCH_ADD) ? Operation.BATCH_ADD : Operation.ADD);
        }
        return reset(operation);
    }

    /** The part of {@link #prepare} that each process does for itself. */
    int reset(Operation operation) {
        if (operation.fills()) {
            // A file may be deleted only after both processes have closed it.
            follow("drop");
            closeFilters();
            int most = cell.setting() == Cell.Setting.PROCESSES ? MAX_FILES : stepKeys;
            Stream.generate(factory)
                    .limit(Math.clamp(stepKeys / cell.keys(), 1, most))
                    .forEach(filters::add);
        }
        follow("prepare", operation.name());
        return keysOfStep(operation);
    }

    private int keysOfStep(Operation operation) {
        return operation.writes() ? filters.size() * cell.keys() : stepKeys;
    }

    private long step(Operation operation) {
        return run(operation, 0, prepare(operation));
    }

    /** Handles a range of a prepared step's keys, and returns the hits of a query. */
    long run(Operation operation, int from, int to) {
        long found;
        if (partner != null) {
            partner.order("run", operation.name(), Integer.toString(from), Integer.toString(to));
            found = runShare(operation, from, to, 0, 2) + partner.await();
        } else if (cell.setting() == Cell.Setting.THREADS) {
            found = runOnAllThreads(operation, from, to);
        } else {
            found = runShare(operation, from, to, 0, 1);
        }
        if (operation.writes()) {
            full = operation.fills() && to == keysOfStep(operation);
        }
        if (operation == Operation.QUERY_HIT && found != to - from) {
            throw new IllegalStateException(cell.contestant() + " missed " + (to - from - found) + " members");
        }
        return found;
    }

    private long runOnAllThreads(Operation operation, int from, int to) {
        int threads = Runtime.getRuntime().availableProcessors();
        return IntStream.range(0, threads)
                .mapToObj(part ->
                        CompletableFuture.supplyAsync(() -> runShare(operation, from, to, part, threads), THREADS))
                .toList()
                .stream()
                .mapToLong(CompletableFuture::join)
                .sum();
    }

    /** A write's keys run through the filters backwards, so that the first, which is queried, is left in the cache. */
    long runShare(Operation operation, int from, int to, long part, int parts) {
        Workload keys = operation.writes()
                ? members
                : operation == Operation.QUERY_HIT ? hits : operation == Operation.QUERY_MISS ? misses : mixed;
        long found = 0;
        for (int at = from, count; at < to; at += count) {
            Contestant filter = filters.get(operation.writes() ? filters.size() - 1 - at / keys.size : 0);
            int first = at % keys.size;
            count = Math.min(to - at, keys.size - first);
            found += filter.run(
                    operation, keys, first + (int) (count * part / parts), first + (int) (count * (part + 1) / parts));
        }
        return found;
    }

    /** Fails if a member is missed, and otherwise returns the false positive rate. */
    double check() {
        step(Operation.QUERY_HIT);
        return (double) step(Operation.QUERY_MISS) / stepKeys;
    }

    double bitsPerKey() {
        long bits = filters.getFirst().bits();
        return bits == Contestant.ON_HEAP
                ? 8.0 * (heapInUse() - heapWithoutFilters) / filters.size() / cell.keys()
                : (double) bits / cell.keys();
    }

    private static long heapInUse() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    @Override
    public void close() {
        follow("close");
        closeFilters();
    }

    void closeFilters() {
        filters.forEach(Contestant::close);
        filters.clear();
        full = false;
    }
}
