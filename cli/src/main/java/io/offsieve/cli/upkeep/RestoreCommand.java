package io.offsieve.cli.upkeep;

import io.offsieve.FilterInfo;
import io.offsieve.MembershipFilter;
import io.offsieve.cli.command.Subcommand;
import io.offsieve.cli.output.Progress;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Make a writable filter from a backup. An existing file is never touched.",
        footer = "  offsieve restore /backups/ids.osv ids.osv")
public final class RestoreCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "BACKUP", description = "The backup, or any sealed filter.")
    Path backup;

    @Parameters(index = "1", paramLabel = "FILE", description = "The filter file to make.")
    Path file;

    @Override
    public Integer call() {
        if (Files.exists(file)) {
            throw new IllegalArgumentException(file + " already exists; stop its writers and move it away first");
        }
        FilterInfo info;
        try (MembershipFilter restored = Progress.during(
                terminal(), "restoring", () -> Filters.restore(MembershipFilter.class, backup, OffHeap.file(file)))) {
            info = restored.info();
        }
        terminal()
                .err()
                .println("restored " + file + " from " + backup
                        + (info.sealed()
                                ? "; a " + info.kind() + " filter is always sealed, so build it again to change it"
                                : ""));
        return 0;
    }
}
