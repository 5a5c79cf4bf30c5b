package io.offsieve.jmh;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One cell's filters and keys, and the operations on them. It fails if a member is ever missed. */
final class Trial implements AutoCloseable {
    /** Each step handles at least this many keys: more than a branch predictor or the cache can learn. */
    static final int STEP_KEYS = 1 << 21;

    private final Cell cell;
    private final Supplier<Contestant> factory;
    private final int stepKeys;
    private final Workload members;
    private final Workload mixed;
    private final Workload hits;
    private final Workload misses;
    // A small filter fills too quickly to time, so a step fills several.
    private final List<Contestant> filters = new ArrayList<>();

    Trial(Cell cell, int stepKeys) {
        this.cell = cell;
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
    }

    boolean supports(Operation operation) {
        boolean longsOnly =
                operation == Operation.BATCH_ADD || operation == Operation.BATCH_QUERY || operation == Operation.REMOVE;
        return filters.getFirst().supports(operation)
                && (!longsOnly || cell.shape().equals("long"));
    }

    /** Untimed; returns the number of keys that the operation will handle. */
    long prepare(Operation operation) {
        if (operation == Operation.ADD || operation == Operation.BATCH_ADD) {
            close();
            Stream.generate(factory).limit(Math.max(1, stepKeys / cell.keys())).forEach(filters::add);
        }
        return writes(operation) ? (long) filters.size() * cell.keys() : stepKeys;
    }

    static boolean writes(Operation operation) {
        return operation == Operation.ADD || operation == Operation.BATCH_ADD || operation == Operation.REMOVE;
    }

    long run(Operation operation) {
        long found = cell.threads() == 1
                ? run(operation, 0)
                : IntStream.range(0, cell.threads())
                        .mapToObj(part -> CompletableFuture.supplyAsync(
                                () -> run(operation, part),
                                task -> Thread.ofPlatform().start(task)))
                        .toList()
                        .stream()
                        .mapToLong(CompletableFuture::join)
                        .sum();
        if (operation == Operation.QUERY_HIT && found != stepKeys) {
            throw new IllegalStateException(cell.contestant() + " missed " + (stepKeys - found) + " members");
        }
        return found;
    }

    private long run(Operation operation, long part) {
        Workload keys = writes(operation)
                ? members
                : operation == Operation.QUERY_HIT ? hits : operation == Operation.QUERY_MISS ? misses : mixed;
        long found = 0;
        for (int i = writes(operation) ? filters.size() - 1 : 0; i >= 0; i--) {
            found += filters.get(i).run(operation, keys, (int) (keys.size * part / cell.threads()), (int)
                    (keys.size * (part + 1) / cell.threads()));
        }
        return found;
    }

    double bitsPerKey() {
        return (double) filters.getFirst().bits() / cell.keys();
    }

    @Override
    public void close() {
        filters.forEach(Contestant::close);
        filters.clear();
    }
}
