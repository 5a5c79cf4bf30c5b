package io.offsieve.cli.command;

import io.offsieve.RemovableFilter;
import io.offsieve.cli.output.Units;
import picocli.CommandLine.Command;

@Command(
        description = {
            "Remove keys from a counting, cuckoo or quotient filter.",
            "Remove only keys that were added: a false positive would take another key's entry."
        },
        footer = "  offsieve remove sessions.osv expired.txt")
public final class RemoveCommand extends InputCommand {

    private long removed;

    @Override
    public Integer call() {
        try (RemovableFilter filter = openFor("remove from", RemovableFilter.class)) {
            long read =
                    keys(filter.info().recipe()).read(batch -> removed += filter.removeAll(batch.keys, 0, batch.count));
            terminal()
                    .err()
                    .println("removed " + Units.count(removed) + " keys from " + file + "; "
                            + Units.count(read - removed) + " were absent");
        }
        return 0;
    }
}
