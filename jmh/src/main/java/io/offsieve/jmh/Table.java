package io.offsieve.jmh;

import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Operation;
import io.offsieve.jmh.contest.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One JMH run: several contestants under the same conditions. The first is the one that the others are held against. */
record Table(Cell conditions, List<String> contestants) {
    static final List<String> CHRONICLE_FLAGS = List.of(
            "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow");

    /** Medians, in nanoseconds per key. */
    record Row(
            String contestant, double bitsPerKey, double rate, double allocatedPerKey, Map<Operation, Double> nanos) {
        /** A peer with no batch call is held against ours with its single call. */
        @Nullable
        Double nanosFor(Operation operation) {
            Operation single = operation == Operation.BATCH_ADD
                    ? Operation.ADD
                    : operation == Operation.BATCH_QUERY ? Operation.QUERY : operation;
            return nanos.containsKey(operation) ? nanos.get(operation) : nanos.get(single);
        }

        String spaceColumns() {
            return String.format(Locale.ROOT, " %.1f | %.2e | %.0f |", bitsPerKey, rate, allocatedPerKey)
                    .replace("NaN", "-");
        }
    }

    List<Row> run() throws IOException, RunnerException {
        Path steps = Files.createFile(Scratch.file());
        String heap = conditions.keys() >= 10_000_000 ? "8g" : "2g";
        List<String> flags = new ArrayList<>(CHRONICLE_FLAGS);
        // Compiling in the background leaves some forks' loops without a profile, and so without inlining.
        flags.addAll(
                List.of("-Xbatch", "-Xms" + heap, "-Xmx" + heap, "-XX:+UseParallelGC", "-Doffsieve.steps=" + steps));
        Collection<RunResult> results = new Runner(new OptionsBuilder()
                        .include(FilterBenchmark.class.getName())
                        .param(
                                "cell",
                                contestants.stream()
                                        .map(name -> conditions.of(name).encode())
                                        .toArray(String[]::new))
                        .forks(1)
                        .warmupIterations(0)
                        .measurementIterations(FilterBenchmark.ROUNDS * FilterBenchmark.ROUND.size())
                        .jvmArgsAppend(flags.toArray(String[]::new))
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run();
        List<Row> rows = new ArrayList<>();
        for (RunResult result : results) {
            String cell = result.getParams().getParam("cell");
            List<String[]> log = Files.readAllLines(steps).stream()
                    .map(line -> line.split("\t", -1))
                    .filter(line -> line[0].equals(cell))
                    .toList();
            rows.add(row(
                    Cell.parse(cell).contestant(),
                    List.copyOf(result.getAggregatedResult().getIterationResults()),
                    log));
        }
        rows.sort(Comparator.comparingInt(row -> contestants.indexOf(row.contestant)));
        return rows;
    }

    private static Row row(String contestant, List<IterationResult> steps, List<String[]> log) {
        Map<Operation, Double> nanos = new TreeMap<>();
        double allocated = 0;
        for (Operation operation : FilterBenchmark.ROUND) {
            int[] timed = IntStream.iterate(
                            FilterBenchmark.ROUND.indexOf(operation),
                            i -> i < log.size(),
                            i -> i + FilterBenchmark.ROUND.size())
                    .filter(i -> number(log, i, 1) > 0)
                    .toArray();
            if (timed.length > 0) {
                nanos.put(
                        operation,
                        median(timed, i -> steps.get(i).getPrimaryResult().getScore() / number(log, i, 1)));
                // A static kind's batch add is its build, which is no hot path.
                if (operation != Operation.BATCH_ADD
                        || number(log, FilterBenchmark.ROUND.indexOf(Operation.ADD), 1) > 0) {
                    allocated = Math.max(allocated, median(timed, i -> number(log, i, 3) / number(log, i, 1)));
                }
            }
        }
        int misses = FilterBenchmark.ROUND.indexOf(Operation.QUERY_MISS);
        return new Row(
                contestant, number(log, misses, 4), number(log, misses, 2) / number(log, misses, 1), allocated, nanos);
    }

    private static double number(List<String[]> log, int step, int field) {
        return Double.parseDouble(log.get(step)[field]);
    }

    private static double median(int[] steps, IntToDoubleFunction value) {
        return Arrays.stream(steps).mapToDouble(value).sorted().toArray()[steps.length / 2];
    }

    /** Nanoseconds per key, and in brackets that time as a multiple of the first row's. */
    String markdown(List<Row> rows) {
        List<Operation> shown = FilterBenchmark.ROUND.stream()
                .filter(rows.getFirst().nanos::containsKey)
                .toList();
        StringBuilder text = new StringBuilder("| " + conditions.title() + " | bits/key | rate | B/op |");
        shown.forEach(operation -> text.append(' ').append(operation).append(" |"));
        text.append("\n|").append("---|".repeat(4 + shown.size())).append('\n');
        for (Row row : rows) {
            text.append("| ").append(row.contestant).append(" |").append(row.spaceColumns());
            for (Operation operation : shown) {
                Double nanos = row.nanosFor(operation);
                double base = Objects.requireNonNull(rows.getFirst().nanosFor(operation));
                if (nanos != null) {
                    text.append(String.format(Locale.ROOT, " %.1f", nanos));
                    text.append(
                            row.equals(rows.getFirst()) ? "" : String.format(Locale.ROOT, " (%.2fx)", nanos / base));
                }
                text.append(" |");
            }
            text.append('\n');
        }
        return text.toString();
    }
}
