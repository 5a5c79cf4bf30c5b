package io.offsieve.jmh;

import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Contestant;
import io.offsieve.jmh.contest.Operation;
import io.offsieve.jmh.contest.Workload;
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

    Trial(Cell cell, int stepKeys) {
        this(cell, stepKeys, false);
    }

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
        filters.add(factory.get());
        follow("begin", cell.encode(), Integer.toString(stepKeys));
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

    /** Untimed; returns the number of keys that the operation will handle. */
    long prepare(Operation operation) {
        if (operation == Operation.ADD || operation == Operation.BATCH_ADD) {
            closeFilters();
            int most = cell.setting() == Cell.Setting.PROCESSES ? MAX_FILES : stepKeys;
            Stream.generate(factory)
                    .limit(Math.clamp(stepKeys / cell.keys(), 1, most))
                    .forEach(filters::add);
        }
        follow("prepare", operation.name());
        return writes(operation) ? (long) filters.size() * cell.keys() : stepKeys;
    }

    static boolean writes(Operation operation) {
        return operation == Operation.ADD || operation == Operation.BATCH_ADD || operation == Operation.REMOVE;
    }

    long run(Operation operation) {
        long found;
        if (partner != null) {
            partner.order("run", operation.name());
            found = runShare(operation, 0, 2) + partner.await();
        } else {
            found = cell.setting() == Cell.Setting.THREADS ? runOnAllThreads(operation) : runShare(operation, 0, 1);
        }
        if (operation == Operation.QUERY_HIT && found != stepKeys) {
            throw new IllegalStateException(cell.contestant() + " missed " + (stepKeys - found) + " members");
        }
        return found;
    }

    private long runOnAllThreads(Operation operation) {
        int threads = Runtime.getRuntime().availableProcessors();
        return IntStream.range(0, threads)
                .mapToObj(part -> CompletableFuture.supplyAsync(() -> runShare(operation, part, threads), THREADS))
                .toList()
                .stream()
                .mapToLong(CompletableFuture::join)
                .sum();
    }

    long runShare(Operation operation, long part, int parts) {
        Workload keys = writes(operation)
                ? members
                : operation == Operation.QUERY_HIT ? hits : operation == Operation.QUERY_MISS ? misses : mixed;
        long found = 0;
        for (int i = writes(operation) ? filters.size() - 1 : 0; i >= 0; i--) {
            found += filters.get(i)
                    .run(operation, keys, (int) (keys.size * part / parts), (int) (keys.size * (part + 1) / parts));
        }
        return found;
    }

    double bitsPerKey() {
        return (double) filters.getFirst().bits() / cell.keys();
    }

    @Override
    public void close() {
        follow("close");
        closeFilters();
    }

    private void closeFilters() {
        filters.forEach(Contestant::close);
        filters.clear();
    }
}
