package io.offsieve.cli.command;

import io.offsieve.KeyRecipe;
import io.offsieve.cli.input.InputOptions;
import io.offsieve.cli.input.KeyInput;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that reads keys for a filter file. */
abstract class InputCommand extends FileCommand {
    @Parameters(
            index = "1..*",
            paramLabel = "INPUT",
            description = "One key per line; .gz is unpacked. The default, or -, is stdin.")
    List<String> files = new ArrayList<>();

    @Mixin
    InputOptions input;

    final KeyInput keys(KeyRecipe recipe) {
        return new KeyInput(terminal(), files.isEmpty() ? List.of("-") : files, input, recipe);
    }
}
