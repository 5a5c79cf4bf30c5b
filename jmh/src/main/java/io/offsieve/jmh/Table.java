package io.offsieve.jmh;

import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Figure;
import io.offsieve.jmh.contest.Operation;
import io.offsieve.jmh.contest.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Several contestants under the same conditions. The first is the one that the others are held against. */
record Table(Cell conditions, List<String> contestants, List<Operation> operations) {
    /** A contestant's medians; times are in nanoseconds per key. */
    record Row(
            String contestant, double bitsPerKey, double rate, double allocatedPerKey, Map<Operation, Figure> nanos) {
        static Row across(List<Row> forks) {
            Map<Operation, Figure> nanos = new TreeMap<>();
            for (Operation operation : forks.getFirst().nanos.keySet()) {
                nanos.put(
                        operation,
                        figure(
                                forks,
                                fork -> Objects.requireNonNull(fork.nanos.get(operation))
                                        .median()));
            }
            return new Row(
                    forks.getFirst().contestant,
                    figure(forks, Row::bitsPerKey).median(),
                    figure(forks, Row::rate).median(),
                    figure(forks, Row::allocatedPerKey).median(),
                    nanos);
        }

        private static Figure figure(List<Row> forks, ToDoubleFunction<Row> value) {
            return Figure.of(forks.stream().mapToDouble(value));
        }

        /** A peer with no batch call is held against ours with its single call. */
        @Nullable
        Figure nanosFor(Operation operation) {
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

    Table(Cell conditions, List<String> contestants) {
        this(conditions, contestants, Operation.MAIN);
    }

    Table with(List<Operation> chosen) {
        return new Table(conditions, contestants, chosen);
    }

    boolean isLarge() {
        return conditions.keys() >= 10_000_000;
    }

    /** The contestants take turns, a fork each, so that a drift of the machine reaches all alike. */
    List<Row> run(int forks) throws IOException, RunnerException {
        List<Row> all = new ArrayList<>();
        for (int fork = 0; fork < forks; fork++) {
            for (String contestant : contestants) {
                all.add(fork(contestant));
            }
        }
        return contestants.stream()
                .map(name -> Row.across(
                        all.stream().filter(row -> row.contestant.equals(name)).toList()))
                .toList();
    }

    static ChainedOptionsBuilder oneQuietFork(Class<?> benchmark) {
        return new OptionsBuilder()
                .include(benchmark.getName())
                .forks(1)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    private Row fork(String contestant) throws IOException, RunnerException {
        List<Operation> round = operations.stream().sorted().toList();
        Path log = Files.createFile(Scratch.file());
        String heap = isLarge() ? "8g" : "2g";
        Runner runner = new Runner(oneQuietFork(TableBenchmark.class)
                .param("cell", conditions.of(contestant).encode())
                .param("operations", Operation.encode(round))
                .warmupIterations(0)
                .measurementIterations(TableBenchmark.ROUNDS * round.size())
                .jvmArgsAppend("-Xms" + heap, "-Xmx" + heap, "-D" + TableBenchmark.LOG_PROPERTY + "=" + log)
                .build());
        List<IterationResult> steps =
                List.copyOf(runner.runSingle().getAggregatedResult().getIterationResults());
        return row(
                contestant,
                round,
                steps,
                Files.readAllLines(log).stream()
                        .map(line -> Stream.of(line.split("\t", -1))
                                .mapToDouble(Double::parseDouble)
                                .toArray())
                        .toList());
    }

    private static Row row(String contestant, List<Operation> round, List<IterationResult> steps, List<double[]> log) {
        Map<Operation, Figure> nanos = new TreeMap<>();
        double allocated = 0;
        for (Operation operation : round.reversed()) {
            int[] timed = IntStream.iterate(round.indexOf(operation), i -> i < steps.size(), i -> i + round.size())
                    .filter(i -> log.get(i)[0] > 0)
                    .toArray();
            if (timed.length > 0) {
                nanos.put(
                        operation,
                        figure(timed, i -> steps.get(i).getPrimaryResult().getScore() / log.get(i)[0]));
                // A static kind's batch add is its build, which is no hot path.
                if (operation != Operation.BATCH_ADD || nanos.containsKey(Operation.ADD)) {
                    allocated = Math.max(
                            allocated,
                            figure(timed, i -> log.get(i)[1] / log.get(i)[0]).median());
                }
            }
        }
        return new Row(contestant, log.getLast()[1], log.getLast()[0], allocated, nanos);
    }

    private static Figure figure(int[] steps, IntToDoubleFunction value) {
        return Figure.of(Arrays.stream(steps).mapToDouble(value));
    }

    /** Nanoseconds per key with their error, and in brackets that time as a multiple of the first row's. */
    String markdown(List<Row> rows) {
        Row first = rows.getFirst();
        List<Operation> shown =
                operations.stream().filter(first.nanos::containsKey).toList();
        StringBuilder text = new StringBuilder("| " + conditions.title() + " | bits/key | rate | B/op |");
        shown.forEach(operation -> text.append(cell(operation.toString())));
        text.append("\n|").append("---|".repeat(4 + shown.size())).append('\n');
        for (Row row : rows) {
            text.append("| ").append(row.contestant).append(" |").append(row.spaceColumns());
            for (Operation operation : shown) {
                Figure nanos = row.nanosFor(operation);
                double base = Objects.requireNonNull(first.nanosFor(operation)).median();
                String ratio =
                        nanos == null || row.equals(first) ? "" : " (" + Figure.times(nanos.median() / base) + ")";
                text.append(cell(Objects.toString(nanos, "") + ratio));
            }
            text.append('\n');
        }
        return text.toString();
    }

    static String cell(String text) {
        return text.isEmpty() ? " |" : " " + text + " |";
    }
}
