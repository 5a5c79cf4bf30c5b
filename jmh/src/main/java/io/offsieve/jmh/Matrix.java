package io.offsieve.jmh;

import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Figure;
import io.offsieve.jmh.contest.Operation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Every kind, operation, key shape, size, rate and setting, each beside its fastest peers and the machine's limit.
 * Selectors such as {@code keys=1000,100000} replace a dimension's values.
 */
final class Matrix {
    private static final String COMMAND_LINE = "cli";
    // More than these would not fit the heap.
    private static final long MAX_BARE_BYTES = 4L << 30;
    private static final int MAX_TEXT_KEYS = 10_000_000;

    /** The peers are those that are fastest at something in the kind's own suite. */
    private record Kind(String name, List<String> ours, List<String> threadSafePeers, List<String> otherPeers) {}

    private static final List<Kind> KINDS = List.of(
            new Kind(
                    "bloom",
                    List.of("Offsieve Bloom", "Offsieve single-thread"),
                    List.of("Guava"),
                    List.of("FastFilter", "Parquet", "DataSketches off-heap")),
            new Kind(
                    "counting",
                    List.of("Offsieve counting"),
                    List.of("locked FastFilter counting"),
                    List.of("FastFilter counting", "FastFilter succinct")),
            new Kind("scalable", List.of("Offsieve scalable"), List.of(), List.of()),
            new Kind("cuckoo", List.of("Offsieve cuckoo"), List.of("CuckooFilter4J"), List.of("FastFilter cuckoo")),
            new Kind("quotient", List.of("Offsieve quotient"), List.of(), List.of()),
            new Kind("fuse", List.of("Offsieve fuse"), List.of("FastFilter XorFuse8"), List.of()),
            new Kind("dedupe", List.of("Offsieve dedupe"), List.of("Chronicle Map"), List.of()),
            new Kind("cap", List.of("Offsieve cap"), List.of(), List.of()));

    private final Map<String, String> dimensions = new HashMap<>(Map.of(
            "kind", KINDS.stream().map(Kind::name).collect(Collectors.joining(",")),
            "keys", "1000,100000,777777,10000000,150000000",
            "rate", "1e-2,1e-4,1e-6",
            "shape", "long,string16,string37,bytes16,bytes200,buffer16,segment16,agrona16,chronicle16," + COMMAND_LINE,
            "setting", "alone,mixed,threads,processes"));
    private final List<String> findings = new ArrayList<>();

    private int failures;

    Matrix(List<String> selectors) {
        for (String selector : selectors) {
            String[] parts = selector.split("=", 2);
            if (parts.length < 2 || dimensions.replace(parts[0], parts[1]) == null) {
                throw new IllegalArgumentException(
                        selector + " must be NAME=VALUE,... with a name from " + dimensions.keySet());
            }
        }
    }

    private Stream<String> values(String dimension) {
        return Stream.of(Objects.requireNonNull(dimensions.get(dimension)).split(",", -1));
    }

    private Stream<Cell> conditions() {
        return values("setting")
                .flatMap(setting -> values("shape")
                        .flatMap(shape -> values("keys")
                                .flatMap(keys -> values("rate")
                                        .map(rate -> Cell.parse(String.join("/", "", keys, rate, shape, setting))))));
    }

    void run() throws IOException {
        System.out.println(
                "A filter's row is in nanoseconds per key. The rows under it give its speed as a multiple of another's.\n");
        System.out.println("| filter | conditions | bits/key | rate | B/op |" + cells(Operation::toString));
        System.out.println("|" + "---|".repeat(5 + Operation.MAIN.size()));
        for (Cell conditions : conditions().toList()) {
            for (Kind kind : KINDS) {
                if (values("kind").anyMatch(kind.name::equals) && applies(kind, conditions)) {
                    measureOrReport(kind, conditions);
                }
            }
        }
        System.out.println("\nSlower than a thread-safe peer, or allocating: " + findings.size());
        findings.forEach(finding -> System.out.println("- " + finding));
        if (failures > 0) {
            throw new IllegalStateException(failures + " tables failed; see above");
        }
    }

    /** One failure must not cost the hours that follow it. */
    private void measureOrReport(Kind kind, Cell conditions) throws IOException {
        try {
            measure(kind, conditions);
        } catch (RunnerException e) {
            failures++;
            System.getLogger(Matrix.class.getName())
                    .log(System.Logger.Level.ERROR, kind.name + ", " + conditions.title(), e);
        }
    }

    private static boolean applies(Kind kind, Cell conditions) {
        if (conditions.setting() == Cell.Setting.WIDE && !conditions.shape().startsWith("string")) {
            return false;
        }
        if (conditions.shape().equals(COMMAND_LINE)) {
            return conditions.setting() == Cell.Setting.ALONE && !kind.name.equals("cap");
        }
        // A fuse filter's build is one call, which uses all threads by itself.
        return (conditions.shape().equals("long") || conditions.keys() <= MAX_TEXT_KEYS)
                && !(conditions.setting().isShared() && kind.name.equals("fuse"));
    }

    private void measure(Kind kind, Cell conditions) throws IOException, RunnerException {
        if (conditions.shape().equals(COMMAND_LINE)) {
            print(conditions, CommandTimes.measure(kind.name, conditions), List.of(), List.of(), List.of());
            return;
        }
        boolean oneThread = !conditions.setting().isShared();
        List<String> ours = oneThread ? kind.ours : kind.ours.subList(0, 1);
        List<String> peers = Stream.concat(
                        kind.threadSafePeers.stream(), kind.otherPeers.stream().filter(_ -> oneThread))
                .filter(peer -> canRun(peer, conditions))
                .toList();
        List<String> limit = conditions.shape().equals("long")
                        && conditions.setting() != Cell.Setting.PROCESSES
                        && Contestants.plannedBytes(kind.name, conditions.keys(), conditions.rate()) <= MAX_BARE_BYTES
                ? List.of(Contestants.BARE + kind.name)
                : List.of();
        List<Table.Row> rows = new Table(
                        conditions,
                        Stream.of(ours, peers, limit).flatMap(List::stream).toList())
                .run(1);
        for (Table.Row row : named(rows, ours)) {
            print(conditions, row, named(rows, kind.threadSafePeers), named(rows, peers), named(rows, limit));
        }
    }

    /** Only DataSketches reads a key where it lies, in a segment. None of the filters is shared between processes. */
    private static boolean canRun(String peer, Cell conditions) {
        String shapes = peer.startsWith("DataSketches") ? "(long|string|bytes|segment).*" : "(long|string|bytes).*";
        if (!conditions.shape().matches(shapes) || conditions.setting() == Cell.Setting.PROCESSES) {
            return false;
        }
        // Lower rates are beyond these: their fingerprints or cells per key are fixed, or their counters overflow.
        double lowestRate = switch (peer) {
            case "FastFilter", "FastFilter succinct", "FastFilter XorFuse8" -> 1e-3;
            case "FastFilter cuckoo", "Parquet", "FastFilter counting", "locked FastFilter counting" -> 1e-4;
            default -> 0;
        };
        // It counts its bits in an int, and in a small table its counters overflow sooner.
        boolean overflows =
                peer.matches(".*FastFilter counting") && conditions.keys() * -Math.log(conditions.rate()) > 2e8;
        boolean crowds =
                peer.matches(".*FastFilter counting") && conditions.keys() < 100_000 && conditions.rate() < 1e-3;
        return conditions.rate() >= lowestRate && !overflows && !crowds;
    }

    private static List<Table.Row> named(List<Table.Row> rows, List<String> names) {
        return rows.stream().filter(row -> names.contains(row.contestant())).toList();
    }

    private void print(
            Cell conditions, Table.Row row, List<Table.Row> threadSafe, List<Table.Row> peers, List<Table.Row> limit) {
        String label = row.contestant() + " | " + conditions.title();
        System.out.println("| " + label + " |" + row.spaceColumns()
                + cells(operation -> Objects.toString(row.nanos().get(operation), "")));
        printSpeeds("the fastest thread-safe peer", row, threadSafe);
        if (!peers.equals(threadSafe)) {
            printSpeeds("the fastest peer", row, peers);
        }
        printSpeeds("a bare access", row, limit);
        Operation.MAIN.stream()
                .filter(operation -> speed(row, threadSafe, operation) < 1)
                .forEach(operation -> findings.add(label + " | " + operation));
        if (row.allocatedPerKey() >= 0.5) {
            findings.add(label + " | allocates");
        }
    }

    private static void printSpeeds(String title, Table.Row row, List<Table.Row> rivals) {
        if (!rivals.isEmpty()) {
            System.out.println("| | against " + title + " | | | |"
                    + cells(operation -> {
                        double speed = speed(row, rivals, operation);
                        return Double.isNaN(speed) ? "" : Figure.times(speed);
                    }));
        }
    }

    private static String cells(Function<Operation, String> cell) {
        return Operation.MAIN.stream().map(cell).map(Table::cell).collect(Collectors.joining());
    }

    /** NaN where either side lacks the operation. */
    private static double speed(Table.Row row, List<Table.Row> rivals, Operation operation) {
        Figure nanos = row.nanos().get(operation);
        return nanos == null ? Double.NaN : fastest(rivals, operation) / nanos.median();
    }

    private static double fastest(List<Table.Row> rows, Operation operation) {
        return rows.stream()
                .map(row -> row.nanosFor(operation))
                .filter(Objects::nonNull)
                .map(Figure::median)
                .min(Double::compare)
                .orElse(Double.NaN);
    }
}
