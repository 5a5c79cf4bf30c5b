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
    /** A look at the file costs a system call, and a busy input brings several batches in this time. */
    private static final long NANOS_BETWEEN_LOOKS = 1_000_000;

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
    private long lastLook = System.nanoTime();
    private boolean needsText;

    @Override
    public Integer call() {
        KeyInput keys = keys().printingRows(!count);
        try (ReloadingFilter filter = ReloadingFilter.openUnwatched(file, this::warnOfRefusal)) {
            KeyRecipe recipe = filter.info().recipe();
            needsText = needsText(filter.info(), recipe);
            Tally tally = keys.read(keying(filter.info()), batch -> {
                followReplacement(filter, recipe);
                int rows = batch.selectRows(select(filter, batch), invert);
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

    /** Takes the recipe by which the input's keys are made, which is that of the first file. */
    private void followReplacement(ReloadingFilter filter, KeyRecipe recipe) {
        if (System.nanoTime() - lastLook >= NANOS_BETWEEN_LOOKS) {
            lastLook = System.nanoTime();
            if (filter.reload()) {
                needsText = needsText(filter.info(), recipe);
            }
        }
    }

    /** A learned filter keeps its rate only if it sees the text, and a replacement may prepare text by newer rules. */
    private boolean needsText(FilterInfo served, KeyRecipe recipe) {
        return !numbers.given
                && !digests
                && (served.kind() == FilterKind.LEARNED
                        || hashesText(served)
                        || served.recipe().rules() != recipe.rules());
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

    private int select(MembershipFilter filter, Batch batch) {
        if (parents) {
            String[] names = batch.texts();
            int found = 0;
            for (int i = 0; i < names.length; i++) {
                batch.hits()[found] = i;
                found += filter.mightContainDomainOrParent(names[i]) ? 1 : 0;
            }
            return found;
        }
        return needsText
                ? filter.select(batch.texts(), 0, batch.count(), batch.hits())
                : filter.select(batch.keys(), 0, batch.count(), batch.hits());
    }
}
