package io.offsieve.cli.upkeep;

import io.offsieve.WritableFilter;
import io.offsieve.cli.command.FileCommand;
import picocli.CommandLine.Command;

@Command(description = "Forget every key of a filter, while its writers go on.", footer = "  offsieve clear ids.osv")
public final class ClearCommand extends FileCommand {
    @Override
    public Integer call() {
        try (WritableFilter filter = openFor("clear", WritableFilter.class)) {
            filter.clear();
        }
        terminal().err().println("cleared " + file);
        return 0;
    }
}
