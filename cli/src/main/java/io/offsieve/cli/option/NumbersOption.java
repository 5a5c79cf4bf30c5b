package io.offsieve.cli.option;

import io.offsieve.cli.input.Keying;
import picocli.CommandLine.Option;

/** The option by which a command reads numbers for an existing filter whose recipe says text. */
public final class NumbersOption {
    @Option(
            names = "--numbers",
            description = "Keys are whole numbers, for a filter that Java fills or asks with long values.")
    public boolean given;

    public Keying applyTo(Keying keying) {
        return given ? keying.asNumbers() : keying;
    }
}
