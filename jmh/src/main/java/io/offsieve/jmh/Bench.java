package io.offsieve.jmh;

import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** Runs suites, and prints their tables of ratios. */
public final class Bench {
    private Bench() {}

    /** Takes the suites' names; the default is {@code bloom}. */
    public static void main(String[] args) throws IOException, RunnerException {
        for (String suite : args.length == 0 ? List.of("bloom") : List.of(args)) {
            for (Table table : Suites.named(suite)) {
                System.out.println(table.markdown(table.run()));
            }
        }
    }
}
