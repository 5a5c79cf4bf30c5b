package io.offsieve.jmh;

import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** Runs suites, and prints their tables of ratios. */
public final class Bench {
    private Bench() {}

    /** Takes the suites' names, by default {@code bloom}; or {@code matrix} and its selectors. */
    public static void main(String[] args) throws IOException, RunnerException {
        if (args.length > 0 && args[0].equals("matrix")) {
            new Matrix(List.of(args).subList(1, args.length)).run();
            return;
        }
        for (String suite : args.length == 0 ? List.of("bloom") : List.of(args)) {
            for (Table table : Suites.named(suite)) {
                System.out.println(table.markdown(table.run()));
            }
        }
    }
}
