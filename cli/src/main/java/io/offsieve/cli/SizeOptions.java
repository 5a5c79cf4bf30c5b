package io.offsieve.cli;

import picocli.CommandLine.Option;

/** The two numbers from which a filter is sized. */
final class SizeOptions {
    static final String KEYS_HELP = "Distinct keys, such as 250000, 100M or 1e8.";
    static final String RATE_HELP = "False-positive rate, such as 0.01, 1%% or 1e-6.";

    @Option(names = "--keys", required = true, paramLabel = "N", converter = Units.Count.class, description = KEYS_HELP)
    long keys;

    @Option(names = "--fpp", required = true, paramLabel = "P", converter = Units.Rate.class, description = RATE_HELP)
    double rate;
}
