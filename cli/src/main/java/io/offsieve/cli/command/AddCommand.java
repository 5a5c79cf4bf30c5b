package io.offsieve.cli.command;

import io.offsieve.FilterInfo;
import io.offsieve.FilterStats;
import io.offsieve.MutableFilter;
import io.offsieve.cli.output.Units;
import picocli.CommandLine.Command;

@Command(
        description = "Add keys. Any number of processes may do so at once.",
        footer = {"  offsieve add seen.osv urls.txt more.txt.gz", "  offsieve add seen.osv visits.csv --column url"})
public final class AddCommand extends InputCommand {
    private static final long SCAN_BYTES_PER_KEY = 64;
    private static final long QUICK_SCAN_BYTES = 1 << 20;

    @Override
    public Integer call() {
        try (MutableFilter filter = openFor("add to", MutableFilter.class)) {
            FilterInfo info = filter.info();
            long added = keys(info.recipe()).read(batch -> filter.addAll(batch.keys, 0, batch.count));
            terminal().err().println("added " + Units.count(added) + " keys to " + file);
            // Measuring the fill reads the whole table, so it is skipped after a few adds to a large filter.
            if (info.bytes() <= QUICK_SCAN_BYTES + SCAN_BYTES_PER_KEY * added) {
                FilterStats stats = filter.computeStats();
                if (stats.saturated()) {
                    terminal()
                            .err()
                            .println("warning: it is past its capacity of " + Units.count(info.keys())
                                    + " keys; its false-positive rate is now " + Units.rate(stats.falsePositiveRate()));
                }
            }
        }
        return 0;
    }
}
