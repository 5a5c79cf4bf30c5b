package io.offsieve.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Operation;
import io.offsieve.jmh.contest.Scratch;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The second process of a cell. It repeats each step of the first one's {@link Trial}, on the other half of the keys. */
public final class Partner {
    // One for the JVM's life, so that it is warmed up along with the first process.
    private static final Partner INSTANCE = new Partner();

    private @Nullable Process process;

    private Partner() {}

    static Partner get() {
        return INSTANCE;
    }

    /** Follows the orders on stdin, and answers each with a line. */
    public static void main(String[] args) {
        Iterator<String> orders = new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .iterator();
        while (orders.hasNext()) {
            String[] begin = orders.next().split("\t", -1);
            try (Trial trial = new Trial(Cell.parse(begin[1]), Integer.parseInt(begin[2]), true)) {
                System.out.println(0);
                for (String order = orders.next(); !order.equals("close"); order = orders.next()) {
                    System.out.println(obey(trial, order.split("\t", -1)));
                }
            }
            System.out.println(0);
        }
    }

    private static long obey(Trial trial, String[] order) {
        return switch (order[0]) {
            case "run" ->
                trial.runShare(
                        Operation.valueOf(order[1]), Integer.parseInt(order[2]), Integer.parseInt(order[3]), 1, 2);
            case "prepare" -> trial.reset(Operation.valueOf(order[1]));
            default -> {
                trial.closeFilters();
                yield 0;
            }
        };
    }

    private Process process() {
        if (process == null) {
            List<String> flags =
                    new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
            flags.add("-D" + Scratch.SHARED_PROPERTY + "=" + Scratch.sharedPrefix());
            process = Jvm.start(Jvm.command(flags, Partner.class).redirectError(ProcessBuilder.Redirect.INHERIT));
        }
        return process;
    }

    void order(String... parts) {
        try {
            process()
                    .outputWriter(UTF_8)
                    .append(String.join("\t", parts))
                    .append('\n')
                    .flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long await() {
        try {
            return Long.parseLong(
                    Objects.requireNonNull(process().inputReader(UTF_8).readLine(), "the second process died"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
