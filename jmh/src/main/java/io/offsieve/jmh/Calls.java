package io.offsieve.jmh;

import io.offsieve.jmh.contest.Figure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;

/** Runs {@link CallBenchmark}, and makes a table of it. */
final class Calls {
    static final String SUITE = "calls";

    private static final List<String> ORDER = List.of(
            "read", "computeStats", "union", "buildFuse", "buildXorFuse8", "buildXor8", "makeSpec", "createAndClose");

    /** A call that passes over a table has its bytes, and is reported by its speed; the others have 0. */
    private record Call(String title, long bytes) {
        String row(List<RunResult> forks) {
            Figure figure = Figure.of(forks.stream()
                    .mapToDouble(fork -> fork.getPrimaryResult().getStatistics().getPercentile(50))
                    .map(micros -> bytes == 0 ? micros : bytes / micros / 1000));
            return "| " + title + " | " + figure + " | " + (bytes == 0 ? "microseconds" : "GB/s") + " |\n";
        }
    }

    private Calls() {}

    static String measure(String megabytes, int forks) throws RunnerException {
        List<RunResult> results = new ArrayList<>();
        for (int fork = 0; fork < forks; fork++) {
            results.addAll(new Runner(Table.oneQuietFork(CallBenchmark.class)
                            .param("megabytes", megabytes)
                            .build())
                    .run());
        }
        Map<Call, List<RunResult>> calls = results.stream()
                .sorted(Comparator.comparingInt(result -> ORDER.indexOf(method(result.getParams()))))
                .collect(Collectors.groupingBy(
                        result -> call(result.getParams(), Integer.parseInt(megabytes)),
                        LinkedHashMap::new,
                        Collectors.toList()));
        StringBuilder text = new StringBuilder("| Call | Result | Unit |\n|---|---|---|\n");
        calls.forEach((call, runs) -> text.append(call.row(runs)));
        return text.toString();
    }

    private static String method(BenchmarkParams params) {
        return params.getBenchmark().substring(CallBenchmark.class.getName().length() + 1);
    }

    private static Call call(BenchmarkParams params, int megabytes) {
        return switch (method(params)) {
            case "read" -> new Call("Summing a `long[]` of " + megabytes + " MB", megabytes * 1_000_000L);
            case "computeStats" ->
                new Call("`computeStats`, " + params.getParam("kind"), bytes(params.getParam("kind"), megabytes));
            case "union" ->
                new Call("`union` into an empty Bloom filter, " + params.getParam("mode"), bytes("bloom", megabytes));
            case "buildFuse" -> new Call("Building and closing a fuse filter of 1,000 keys", 0);
            case "buildXorFuse8" -> new Call("Building FastFilter's XorFuse8 of 1,000 keys", 0);
            case "buildXor8" -> new Call("Building FastFilter's Xor8 of 1,000 keys", 0);
            case "makeSpec" -> new Call("Making a `BloomSpec`", 0);
            case "createAndClose" -> new Call("Creating and closing a Bloom filter of 1,000 keys", 0);
            default -> new Call(method(params), 0);
        };
    }

    private static long bytes(String kind, int megabytes) {
        return CallBenchmark.spec(kind, megabytes).plan().bytes();
    }
}
