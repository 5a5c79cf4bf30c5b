package io.offsieve.cli.command;

import io.offsieve.LearnedFilter;
import io.offsieve.MembershipFilter;
import io.offsieve.cli.input.Batch;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Print the lines that may be present.",
        footer = {"  offsieve query blocked.osv urls.txt", "  offsieve query seen.osv --invert --count < urls.txt"})
public final class QueryCommand extends InputCommand {

    @Option(
            names = {"-v", "--invert"},
            description = "Select the lines that are certainly absent.")
    boolean invert;

    @Option(
            names = {"-c", "--count"},
            description = "Print only how many lines were selected.")
    boolean count;

    @Option(names = "--digests", description = "For a filter made with --hash: the input is digests, like its list.")
    boolean digests;

    private long selected;

    @Override
    public Integer call() {
        try (MembershipFilter filter = Filters.openReadOnly(OffHeap.file(file))) {
            keys(filter.info().recipe())
                    .ofQueries(!digests)
                    .printingLines(!count)
                    .read(batch -> {
                        int found = select(filter, batch);
                        found = invert ? batch.invertHits(found) : found;
                        selected += found;
                        if (!count) {
                            batch.printHits(found, terminal());
                        }
                    });
        }
        if (count) {
            terminal().println(Long.toString(selected));
        }
        return selected > 0 ? 0 : 1;
    }

    private static int select(MembershipFilter filter, Batch batch) {
        if (!(filter instanceof LearnedFilter learned)) {
            return filter.select(batch.keys, 0, batch.count, batch.hits);
        }
        int found = 0;
        for (int i = 0; i < batch.count; i++) {
            batch.hits[found] = i;
            found += learned.mightContain(batch.text, batch.starts[i], batch.length(i)) ? 1 : 0;
        }
        return found;
    }
}
