package io.offsieve.cli.option;

import picocli.CommandLine.Option;

/** The two numbers from which a filter is sized. */
public final class SizeOptions {
    public static final String KEYS_HELP = "Distinct keys, such as 250000, 100M or 1e8.";
    public static final String RATE_HELP = "False-positive rate, such as 0.01, 1%% or 1e-6.";

    @Option(
            names = "--keys",
            required = true,
            paramLabel = "N",
            converter = Amounts.Count.class,
            description = KEYS_HELP)
    public long keys;

    @Option(names = "--fpp", required = true, paramLabel = "P", converter = Amounts.Rate.class, description = RATE_HELP)
    public double rate;
}
