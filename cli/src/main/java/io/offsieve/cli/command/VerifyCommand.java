package io.offsieve.cli.command;

import io.offsieve.FilterInfo;
import io.offsieve.MembershipFilter;
import io.offsieve.cli.output.Progress;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Check a file: its header, its size, its last closing and, if it is sealed, every byte.",
        footer = "  offsieve verify blocked.osv")
public final class VerifyCommand extends FileCommand {
    @Option(
            names = "--accept-lost-keys",
            description = "Trust again a file whose machine went down while it was open for writing.")
    boolean acceptLostKeys;

    @Override
    public Integer call() {
        Storage storage = acceptLostKeys ? OffHeap.file(file).acceptingLostKeys() : OffHeap.file(file);
        FilterInfo info;
        try (MembershipFilter filter = Progress.during(terminal(), "verifying", () -> Filters.openReadOnly(storage))) {
            info = filter.info();
        }
        if (acceptLostKeys && !info.sealed()) {
            Filters.open(MembershipFilter.class, storage).close();
        }
        terminal()
                .println(file + ": OK, "
                        + (info.sealed()
                                ? "sealed, and the checksum of every byte matches"
                                : "but not sealed, so only its header has a checksum"));
        return 0;
    }
}
