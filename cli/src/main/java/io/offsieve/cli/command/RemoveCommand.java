package io.offsieve.cli.command;

import io.offsieve.RemovableFilter;
import io.offsieve.cli.input.KeyInput;
import io.offsieve.cli.input.Keying;
import io.offsieve.cli.input.Tally;
import io.offsieve.cli.option.NumbersOption;
import io.offsieve.cli.output.Units;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "Remove keys from a counting, cuckoo or quotient filter.",
            "Remove only keys that were added: a false positive would take another key's entry."
        },
        footer = "  offsieve remove sessions.osv expired.txt")
public final class RemoveCommand extends InputCommand {

    @Mixin
    NumbersOption numbers;

    private long removed;

    @Override
    public Integer call() {
        KeyInput keys = keys();
        try (RemovableFilter filter = openFor("remove from", RemovableFilter.class)) {
            Tally tally = keys.read(
                    numbers.applyTo(Keying.ofList(filter)),
                    batch -> removed += filter.removeAll(batch.keys(), 0, batch.count()));
            long absent = tally.keys() - removed;
            terminal()
                    .err()
                    .println("removed " + Units.count(removed, "key") + " from " + file + "; " + Units.count(absent)
                            + (absent == 1 ? " was absent" : " were absent"));
            report(tally);
        }
        return 0;
    }
}
