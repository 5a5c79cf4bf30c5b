package io.offsieve.jmh;

import com.sun.management.ThreadMXBean;
import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Forked;
import io.offsieve.jmh.contest.Operation;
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
 * One fork of a {@link Table}'s row. JMH's iterations are its steps: round after round of the table's operations. One
 * fork thus serves them all, which matters where filling a peer takes a minute. A large filter is filled in the first
 * round only, and emptied in the last. What JMH does not measure goes to a log.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class TableBenchmark extends Forked {
    static final int ROUNDS = 5;
    /** Names the log: a line of keys and allocated bytes per step, then one of the rate and the bits per key. */
    static final String LOG_PROPERTY = "offsieve.steps";

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @Param("Offsieve Bloom/100000/0.01/long/alone")
    public String cell;

    @Param("add,query")
    public String operations;

    private List<Operation> round;
    private Trial trial;
    private int step = -1;
    private int keys;
    private long allocated;
    private double rate = Double.NaN;
    private double bitsPerKey;

    @Setup(Level.Trial)
    public void warmUp() {
        round = Operation.parse(operations);
        trial = Trial.warmedUp(Cell.parse(cell), round);
    }

    private Operation operation() {
        return round.get(step % round.size());
    }

    @Setup(Level.Iteration)
    public void prepare() {
        step++;
        if (!operation().fills()) {
            checkOnce();
        }
        int onlyRound = operation() == Operation.REMOVE ? ROUNDS - 1 : 0;
        boolean skipped = trial.isLarge() && operation().writes() && step / round.size() != onlyRound;
        keys = skipped || !trial.supports(operation()) ? 0 : trial.prepare(operation());
    }

    /** Runs when the filter is full anyway, so that it costs no fill. */
    private void checkOnce() {
        if (Double.isNaN(rate)) {
            rate = trial.check();
            bitsPerKey = trial.bitsPerKey();
        }
    }

    @Benchmark
    public long run() {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        long found = keys == 0 ? 0 : trial.run(operation(), 0, keys);
        allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
        return found;
    }

    @TearDown(Level.Iteration)
    public void logStep() throws IOException {
        log(keys, allocated);
    }

    @TearDown(Level.Trial)
    public void close() throws IOException {
        checkOnce();
        log(rate, bitsPerKey);
        trial.close();
    }

    private static void log(Number first, Number second) throws IOException {
        String file = System.getProperty(LOG_PROPERTY);
        if (file != null) {
            Files.writeString(Path.of(file), first + "\t" + second + "\n", StandardOpenOption.APPEND);
        }
    }
}
