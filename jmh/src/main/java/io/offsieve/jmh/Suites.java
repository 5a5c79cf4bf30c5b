package io.offsieve.jmh;

import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Operation;
import java.util.List;
import java.util.stream.Stream;

/** The tables that each suite is made of. */
final class Suites {
    private static final int SMALL = 100_000;
    private static final int LARGE_BLOOM = 150_000_000;
    private static final int LARGE_VARIANT = 50_000_000;

    /** The suites that hold ours against only the peers that it has a target for. */
    private static final List<String> TARGETS =
            List.of("bloom-1", "bloom-0.1", "strings", "cuckoo", "counting", "scalable", "fuse", "dedupe-cache");

    private static final List<String> BLOOM = List.of(
            "Offsieve Bloom",
            "Offsieve compact",
            "Offsieve single-thread",
            "Guava",
            "DataSketches",
            "DataSketches off-heap",
            "Spark",
            "Parquet",
            "FastFilter",
            "bare bloom");
    private static final List<String> BLOOM_TARGETS = List.of("Offsieve Bloom", "Guava", "FastFilter");
    private static final List<String> TEXT =
            List.of("Offsieve Bloom", "Offsieve single-thread", "Guava", "DataSketches", "Spark", "Parquet");
    private static final List<String> TEXT_TARGETS = List.of("Offsieve Bloom", "Parquet", "Guava");
    private static final List<String> SHARED = List.of("Offsieve Bloom", "Guava", "bare bloom");
    private static final List<String> GUAVA = List.of("Offsieve guava", "Guava");
    private static final List<String> COUNTING = List.of(
            "Offsieve counting",
            "locked FastFilter counting",
            "locked FastFilter succinct",
            "FastFilter counting",
            "FastFilter succinct",
            "Commons counting");
    private static final List<String> CUCKOO = List.of(
            "Offsieve cuckoo", "locked FastFilter cuckoo", "Offsieve quotient", "CuckooFilter4J", "FastFilter cuckoo");
    private static final List<String> SCALABLE = List.of("Offsieve scalable", "Guava");
    private static final List<String> FUSE = List.of("Offsieve fuse", "FastFilter XorFuse8");
    private static final List<String> DEDUPE = List.of(
            "Offsieve dedupe",
            "ConcurrentHashMap",
            "Offsieve dedupe for good",
            "Guava pair",
            "Caffeine",
            "Chronicle Map",
            "Redis");
    private static final List<Operation> QUERIES = List.of(Operation.QUERY, Operation.BATCH_QUERY);

    private Suites() {}

    /** Takes a suite's name, or one table as {@code contestant+contestant/keys/rate/shape/setting}. */
    static List<Table> named(String name) {
        return switch (name) {
            case "targets" ->
                TARGETS.stream().flatMap(suite -> named(suite).stream()).toList();
            case "bloom-1" -> bothSizes(BLOOM_TARGETS, LARGE_BLOOM, 0.01);
            // At the large size, FastFilter would overflow its 2^31 bits.
            case "bloom-0.1" ->
                List.of(table(BLOOM_TARGETS, SMALL, 0.001), table(BLOOM_TARGETS.subList(0, 2), LARGE_BLOOM, 0.001));
            case "strings" ->
                List.of(
                        small(TEXT_TARGETS, "string16", Cell.Setting.ALONE),
                        small(TEXT_TARGETS, "string16", Cell.Setting.WIDE));
            case "cuckoo" -> bothSizes(CUCKOO.subList(0, 2), LARGE_VARIANT, 0.001);
            case "counting" -> bothSizes(COUNTING.subList(0, 3), LARGE_VARIANT, 0.01);
            case "scalable" -> bothSizes(SCALABLE, LARGE_VARIANT, 0.01);
            // The rates are those of 7, 8, 10 and 16 bits. The peer has only 8 and 16.
            case "fuse" ->
                List.of(
                        table(FUSE, SMALL, 0.0078).with(QUERIES),
                        table(FUSE, SMALL, 0.0039),
                        table(FUSE, SMALL, 0.001).with(QUERIES),
                        table(List.of("Offsieve fuse", "FastFilter Xor16"), SMALL, 1.53e-5),
                        table(FUSE, 100_000_000, 0.0039));
            case "dedupe-cache" -> List.of(table(DEDUPE.subList(0, 2), SMALL, 1e-9));
            case "dedupe" -> List.of(named("dedupe-cache").getFirst(), table(DEDUPE, 10_000_000, 1e-9));
            case "bloom" -> bothSizes(BLOOM, LARGE_BLOOM, 0.01);
            case "text" ->
                Stream.of("string16", "string60", "bytes16", "bytes60")
                        .map(shape -> small(TEXT, shape, Cell.Setting.ALONE))
                        .toList();
            case "buffers" ->
                Stream.of(16, 60)
                        .flatMap(length -> Stream.of("bytes", "buffer", "segment", "agrona", "chronicle")
                                .map(source -> small(
                                        source.equals("segment")
                                                ? List.of("Offsieve Bloom", "DataSketches off-heap")
                                                : List.of("Offsieve Bloom"),
                                        source + length,
                                        Cell.Setting.ALONE)))
                        .toList();
            case "threads" ->
                Stream.of(SMALL, 10_000_000)
                        .flatMap(keys -> Stream.of(Cell.Setting.ALONE, Cell.Setting.THREADS)
                                .map(setting -> new Table(new Cell("", keys, 0.01, "long", setting), SHARED)))
                        .toList();
            case "mixed" ->
                List.of(
                        small(
                                List.of("Offsieve Bloom", "Guava", "DataSketches", "FastFilter"),
                                "long",
                                Cell.Setting.MIXED),
                        small(TEXT_TARGETS, "string16", Cell.Setting.MIXED));
            case "guava" ->
                List.of(
                        table(GUAVA, SMALL, 0.01),
                        small(GUAVA, "string16", Cell.Setting.ALONE),
                        small(GUAVA, "bytes64", Cell.Setting.ALONE),
                        table(GUAVA, LARGE_BLOOM, 0.01));
            case "variants" ->
                Stream.of(SMALL, LARGE_VARIANT)
                        .flatMap(keys -> Stream.of(
                                table(COUNTING, keys, 0.01), table(CUCKOO, keys, 0.001), table(SCALABLE, keys, 0.01)))
                        .toList();
            case "reload" ->
                bothSizes(List.of("Offsieve sealed file", "Offsieve reloading"), 20_000_000, 0.01).stream()
                        .map(table -> table.with(QUERIES))
                        .toList();
            default -> {
                if (!name.contains("/")) {
                    throw new IllegalArgumentException("no suite is named " + name + "; see docs/benchmarks.md");
                }
                Cell cell = Cell.parse(name);
                yield List.of(new Table(cell, List.of(cell.contestant().split("\\+", -1))));
            }
        };
    }

    private static List<Table> bothSizes(List<String> contestants, int large, double rate) {
        return List.of(table(contestants, SMALL, rate), table(contestants, large, rate));
    }

    private static Table table(List<String> contestants, int keys, double rate) {
        return new Table(new Cell("", keys, rate, "long", Cell.Setting.ALONE), contestants);
    }

    private static Table small(List<String> contestants, String shape, Cell.Setting setting) {
        return new Table(new Cell("", SMALL, 0.01, shape, setting), contestants);
    }
}
