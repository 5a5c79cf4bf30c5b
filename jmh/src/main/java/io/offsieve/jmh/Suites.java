package io.offsieve.jmh;

import io.offsieve.jmh.contest.Cell;
import java.util.List;
import java.util.stream.Stream;

/** The tables that each suite is made of. */
final class Suites {
    private static final List<String> BLOOM = List.of(
            "Offsieve Bloom",
            "Offsieve single-thread",
            "Guava",
            "DataSketches",
            "Spark",
            "Parquet",
            "FastFilter",
            "bare bloom");
    private static final List<String> TEXT =
            List.of("Offsieve Bloom", "Offsieve single-thread", "Guava", "DataSketches", "Spark", "Parquet");
    private static final List<String> SHARED = List.of("Offsieve Bloom", "Guava", "bare bloom");
    private static final List<String> COUNTING = List.of(
            "Offsieve counting",
            "locked FastFilter counting",
            "locked FastFilter succinct",
            "FastFilter counting",
            "FastFilter succinct",
            "Commons counting");
    private static final List<String> CUCKOO = List.of(
            "Offsieve cuckoo", "Offsieve quotient", "CuckooFilter4J", "locked FastFilter cuckoo", "FastFilter cuckoo");
    private static final List<String> SCALABLE = List.of("Offsieve scalable", "Guava");
    private static final List<String> FUSE = List.of("Offsieve fuse", "FastFilter fuse");
    private static final List<String> DEDUPE =
            List.of("Offsieve dedupe", "Offsieve dedupe for good", "Guava pair", "Caffeine", "Chronicle Map", "Redis");

    private Suites() {}

    /** Takes a suite's name, or one table as {@code contestant+contestant/keys/rate/shape/setting}. */
    static List<Table> named(String name) {
        return switch (name) {
            case "bloom" -> List.of(table(BLOOM, 100_000, 0.01), table(BLOOM, 150_000_000, 0.01));
            case "text" ->
                Stream.of("string16", "string60", "bytes16", "bytes60")
                        .map(shape -> new Table(new Cell("", 100_000, 0.01, shape, Cell.Setting.ALONE), TEXT))
                        .toList();
            case "buffers" ->
                Stream.of(16, 60)
                        .flatMap(length -> Stream.of("bytes", "buffer", "segment", "agrona", "chronicle")
                                .map(source -> new Table(
                                        new Cell("", 100_000, 0.01, source + length, Cell.Setting.ALONE),
                                        TEXT.subList(0, 1))))
                        .toList();
            case "threads" ->
                Stream.of(100_000, 10_000_000)
                        .flatMap(keys -> Stream.of(Cell.Setting.ALONE, Cell.Setting.THREADS)
                                .map(setting -> new Table(new Cell("", keys, 0.01, "long", setting), SHARED)))
                        .toList();
            case "mixed" ->
                List.of(
                        new Table(
                                new Cell("", 100_000, 0.01, "long", Cell.Setting.MIXED),
                                List.of("Offsieve Bloom", "Guava", "DataSketches", "FastFilter")),
                        new Table(
                                new Cell("", 100_000, 0.01, "string16", Cell.Setting.MIXED),
                                List.of("Offsieve Bloom", "Guava", "Parquet")));
            case "variants" ->
                Stream.of(100_000, 50_000_000)
                        .flatMap(keys -> Stream.of(
                                table(COUNTING, keys, 0.01), table(CUCKOO, keys, 0.001), table(SCALABLE, keys, 0.01)))
                        .toList();
            case "fuse" -> List.of(table(FUSE, 100_000, 0.0039), table(FUSE, 100_000_000, 0.0039));
            case "dedupe" -> List.of(table(DEDUPE, 10_000_000, 1e-9));
            case "reload" ->
                List.of(
                        table(List.of("Offsieve sealed file", "Offsieve reloading"), 100_000, 0.01),
                        table(List.of("Offsieve sealed file", "Offsieve reloading"), 20_000_000, 0.01));
            default -> {
                if (!name.contains("/")) {
                    throw new IllegalArgumentException("no suite is named " + name + "; see docs/benchmarks.md");
                }
                Cell cell = Cell.parse(name);
                yield List.of(new Table(cell, List.of(cell.contestant().split("\\+", -1))));
            }
        };
    }

    private static Table table(List<String> contestants, int keys, double rate) {
        return new Table(new Cell("", keys, rate, "long", Cell.Setting.ALONE), contestants);
    }
}
