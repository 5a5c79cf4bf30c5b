package io.offsieve.jmh;

import com.sun.management.ThreadMXBean;
import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Operation;
import io.offsieve.jmh.contest.Ours;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Times one {@link Cell}. JMH's iterations are its steps: round after round of every {@link Operation}. One fork
 * thus serves all operations, which matters where filling a peer takes a minute. A large filter is filled in the
 * first round only, and emptied in the last. What JMH does not measure goes to a log, one line per step.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class FilterBenchmark {
    static final int ROUNDS = 5;
    static final List<Operation> ROUND = List.of(Operation.values());

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @Param("Offsieve Bloom/100000/0.01/long/alone")
    public String cell;

    private Trial trial;
    private boolean large;
    private int step = -1;
    private long keys;
    private long found;
    private long allocated;

    @Setup(Level.Trial)
    public void warmUp() {
        Cell parsed = Cell.parse(cell);
        if (parsed.setting() == Cell.Setting.MIXED) {
            Ours.runEverything();
        }
        // A round trip per key is too slow for millions of them.
        boolean remote = parsed.contestant().equals("Redis");
        int stepKeys = remote ? 20_000 : parsed.shape().equals("long") ? Trial.STEP_KEYS : Trial.STEP_KEYS / 4;
        try (Trial warmUp = new Trial(parsed.withKeys(Math.min(parsed.keys(), stepKeys / 4)), stepKeys / 4)) {
            long end = System.nanoTime() + 1_500_000_000L;
            while (System.nanoTime() < end) {
                ROUND.stream().filter(warmUp::supports).forEach(operation -> {
                    warmUp.prepare(operation);
                    warmUp.run(operation);
                });
            }
        }
        Cell sized = remote ? parsed.withKeys(Math.min(parsed.keys(), 200_000)) : parsed;
        trial = new Trial(sized, stepKeys);
        large = sized.keys() > 2 * stepKeys;
    }

    private Operation operation() {
        return ROUND.get(step % ROUND.size());
    }

    @Setup(Level.Iteration)
    public void prepare() {
        step++;
        int onlyRound = operation() == Operation.REMOVE ? ROUNDS - 1 : 0;
        boolean skipped = large && Trial.writes(operation()) && step / ROUND.size() != onlyRound;
        keys = skipped || !trial.supports(operation()) ? 0 : trial.prepare(operation());
    }

    @Benchmark
    public void run() {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        found = keys == 0 ? 0 : trial.run(operation());
        allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    @TearDown(Level.Iteration)
    public void log() throws IOException {
        double bits = step == ROUND.indexOf(Operation.QUERY_MISS) ? trial.bitsPerKey() : 0;
        Files.writeString(
                Path.of(System.getProperty("offsieve.steps")),
                cell + "\t" + keys + "\t" + found + "\t" + allocated + "\t" + bits + "\n",
                StandardOpenOption.APPEND);
    }

    @TearDown(Level.Trial)
    public void close() {
        trial.close();
    }
}
