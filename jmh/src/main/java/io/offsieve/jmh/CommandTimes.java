package io.offsieve.jmh;

import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.Filters;
import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Figure;
import io.offsieve.jmh.contest.Operation;
import io.offsieve.jmh.contest.Scratch;
import io.offsieve.offheap.OffHeap;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Times the command line as whole processes, start-up included, on lines of about 10 characters. */
final class CommandTimes {
    private CommandTimes() {}

    static Table.Row measure(String kind, Cell conditions) throws IOException {
        int keys = conditions.keys();
        Path members = lines(LongStream.range(0, keys));
        Path queries = lines(LongStream.range(0, keys).map(i -> i % 2 == 0 ? i : -i));
        Path file = Scratch.file();
        String count = "--keys=" + keys;
        String rate = "--fpp=" + conditions.rate();
        Map<Operation, Double> nanos = new TreeMap<>();
        if (kind.equals("fuse")) {
            nanos.put(Operation.BATCH_ADD, nanos("build", file, members, rate));
        } else if (kind.equals("dedupe")) {
            nanos.put(Operation.BATCH_ADD, nanos("dedupe", file, members, count, rate));
        } else {
            nanos("create", file, count, rate, "--kind=" + kind);
            nanos.put(Operation.BATCH_ADD, nanos("add", file, members));
        }
        nanos.put(Operation.BATCH_QUERY, nanos("query", file, queries, "--count"));
        double bitsPerKey = 8.0 * Files.size(file) / keys;
        double measuredRate;
        try (MembershipFilter filter = Filters.openReadOnly(OffHeap.file(file))) {
            measuredRate = (double) LongStream.range(-Trial.STEP_KEYS, 0)
                            .filter(filter::mightContain)
                            .count()
                    / Trial.STEP_KEYS;
        }
        if (List.of("counting", "cuckoo", "quotient").contains(kind)) {
            nanos.put(Operation.REMOVE, nanos("remove", file, members));
        }
        List.of(members, queries, file).forEach(Scratch::delete);
        Map<Operation, Figure> perKey = new TreeMap<>();
        nanos.forEach((operation, total) -> perKey.put(operation, new Figure(total / keys, Double.NaN)));
        return new Table.Row("offsieve " + kind, bitsPerKey, measuredRate, Double.NaN, perKey);
    }

    private static Path lines(LongStream numbers) throws IOException {
        Path file = Scratch.file();
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (PrimitiveIterator.OfLong rest = numbers.iterator(); rest.hasNext(); ) {
                out.append("id").append(Long.toString(rest.nextLong())).append('\n');
            }
        }
        return file;
    }

    private static double nanos(Object... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                Stream.concat(Stream.of("./offsieve"), Stream.of(arguments).map(Object::toString))
                        .toList());
        long start = System.nanoTime();
        Jvm.run(command.redirectOutput(ProcessBuilder.Redirect.DISCARD).redirectError(ProcessBuilder.Redirect.DISCARD));
        return (double) (System.nanoTime() - start);
    }
}
