package io.offsieve.jmh;

import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Forked;
import io.offsieve.jmh.contest.Operation;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Each {@link Operation} on one {@link Cell} by itself, in nanoseconds per key, for JMH's profilers.
 *
 * <p>An invocation handles the next {@code -opi} keys of a step. When a write's step is used up, its filters are
 * replaced or filled again. That is not timed, but profilers see it. Adds to a large filter are timed at the fill that
 * the iterations reach, whereas a {@link Table} gives the mean of a whole fill.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(100_000)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 5, time = 1)
public class OperationBenchmark extends Forked {
    @Param("Offsieve Bloom/100000/0.01/long/alone")
    public String cell;

    private Operation operation;
    private Trial trial;
    private int keysPerInvocation;
    private int keysOfStep;
    private int next;

    @Setup(Level.Trial)
    public void warmUp(BenchmarkParams params) {
        // Each benchmark is named for its operation.
        String method = params.getBenchmark().replaceAll(".*\\.", "");
        operation = Operation.parse(method.replaceAll("(\\p{Upper})", "_$1")).getFirst();
        keysPerInvocation = params.getOpsPerInvocation();
        Cell parsed = Cell.parse(cell);
        trial = Trial.warmedUp(parsed, List.of(operation));
        if (!trial.supports(operation)) {
            throw refusal(parsed.contestant() + " has no " + operation);
        }
        boolean builds = operation == Operation.BATCH_ADD && !trial.supports(Operation.ADD);
        if (builds && keysPerInvocation % parsed.keys() != 0) {
            throw refusal("a build takes all its keys at once; pass -opi " + parsed.keys());
        }
        keysOfStep = trial.prepare(operation);
        if (keysPerInvocation > keysOfStep) {
            throw refusal("a step has too few keys; pass -opi " + keysOfStep);
        }
    }

    private IllegalArgumentException refusal(String reason) {
        trial.close();
        return new IllegalArgumentException(reason);
    }

    @Setup(Level.Invocation)
    public void startOverAtTheEnd() {
        if (keysOfStep - next < keysPerInvocation) {
            trial.prepare(operation);
            next = 0;
        }
    }

    @TearDown(Level.Trial)
    public void close() {
        trial.close();
    }

    private long run() {
        int from = next;
        next += keysPerInvocation;
        return trial.run(operation, from, next);
    }

    @Benchmark
    public long add() {
        return run();
    }

    @Benchmark
    public long batchAdd() {
        return run();
    }

    @Benchmark
    public long query() {
        return run();
    }

    @Benchmark
    public long queryHit() {
        return run();
    }

    @Benchmark
    public long queryMiss() {
        return run();
    }

    @Benchmark
    public long batchQuery() {
        return run();
    }

    @Benchmark
    public long remove() {
        return run();
    }
}
