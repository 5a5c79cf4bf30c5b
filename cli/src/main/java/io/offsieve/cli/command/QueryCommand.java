package io.offsieve.cli.command;

import io.offsieve.FilterInfo;
import io.offsieve.FilterKind;
import io.offsieve.KeyRecipe;
import io.offsieve.MembershipFilter;
import io.offsieve.cli.input.Batch;
import io.offsieve.cli.input.KeyInput;
import io.offsieve.cli.input.Keying;
import io.offsieve.cli.input.Tally;
import io.offsieve.cli.option.NumbersOption;
import io.offsieve.concurrent.ReloadingFilter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Print the rows that may be present. If FILE is replaced meanwhile, the new one answers.",
        footer = {"  offsieve query blocked.osv urls.txt", "  offsieve query seen.osv --invert --count < urls.txt"})
public final class QueryCommand extends InputCommand {

    @Option(
            names = {"-v", "--invert"},
            description = "Select the rows that are certainly absent.")
    boolean invert;

    @Option(
            names = {"-c", "--count"},
            description = "Print only how many rows were selected.")
    boolean count;

    @Option(names = "--digests", description = "For a filter made with --hash: the input is digests, like its list.")
    boolean digests;

    @Option(names = "--parents", description = "A domain name also counts as present if one of its parents is.")
    boolean parents;

    @Mixin
    NumbersOption numbers;

    private long selected;

    @Override
    public Integer call() {
        KeyInput keys = keys().printingRows(!count);
        try (ReloadingFilter filter = ReloadingFilter.openUnwatched(file, this::warnOfRefusal)) {
            KeyRecipe recipe = filter.info().recipe();
            Tally tally = keys.read(keying(filter.info()), batch -> {
                // Looking before each batch means that a line is answered by the file that was in place when it came.
                filter.reload();
                int rows = batch.selectRows(select(filter, batch, recipe), invert);
                selected += rows;
                if (!count) {
                    batch.printRows(rows);
                }
            });
            if (tally.skippedContent()) {
                report(tally);
            }
        }
        if (count) {
            terminal().println(Long.toString(selected));
        }
        return selected > 0 ? 0 : 1;
    }

    private void warnOfRefusal(RuntimeException refusal) {
        terminal().err().println("offsieve: kept the old filter: " + refusal.getMessage());
    }

    private Keying keying(FilterInfo info) {
        Keying list = numbers.applyTo(Keying.ofList(info));
        if (digests && !list.isHashed() && info.recipe().form() != KeyRecipe.Form.HEX) {
            throw new IllegalArgumentException("--digests is for a filter made with --hash, and " + file
                    + " has the recipe '" + info.recipe() + "'");
        }
        KeyRecipe.Form form = list.recipe().form();
        if (parents && (digests || form == KeyRecipe.Form.NUMBER || form == KeyRecipe.Form.HEX)) {
            throw new IllegalArgumentException("--parents is for domain names, not for numbers or digests");
        }
        return digests ? list : list.asQueries();
    }

    /** Takes the recipe by which the batch's keys were made, and returns the number of hits. */
    private int select(MembershipFilter filter, Batch batch, KeyRecipe recipe) {
        if (parents) {
            String[] names = batch.texts();
            int found = 0;
            for (int i = 0; i < names.length; i++) {
                batch.hits()[found] = i;
                found += filter.mightContainDomainOrParent(names[i]) ? 1 : 0;
            }
            return found;
        }
        // A learned filter keeps its rate only if it sees the text, and a replacement may prepare it by newer rules.
        FilterInfo info = filter.info();
        boolean needsText = info.kind() == FilterKind.LEARNED || info.recipe().rules() != recipe.rules();
        return needsText && !numbers.given && !digests
                ? filter.select(batch.texts(), 0, batch.count(), batch.hits())
                : filter.select(batch.keys(), 0, batch.count(), batch.hits());
    }
}
