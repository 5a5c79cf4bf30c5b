package io.offsieve.cli.command;

import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.FilterFullException;
import io.offsieve.cli.input.Batch;
import io.offsieve.cli.input.KeyInput;
import io.offsieve.cli.input.Keying;
import io.offsieve.cli.option.Amounts;
import io.offsieve.cli.option.RecipeOptions;
import io.offsieve.cli.option.SizeOptions;
import io.offsieve.cli.option.WindowOptions;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        description =
                "Print each line's first sighting, in order. Copies that share FILE print each line once between them.",
        footer = {
            "  offsieve dedupe seen.osv --keys 100M --fpp 1e-9 < urls.txt",
            "  tail -f orders.log | offsieve dedupe ids.osv --keys 30M --fpp 1e-9 --window 5m"
        })
public final class DedupeCommand extends InputCommand {
    @Option(
            names = "--keys",
            paramLabel = "N",
            converter = Amounts.Count.class,
            description = SizeOptions.KEYS_HELP + " An existing file needs no sizes.")
    @Nullable
    Long capacity;

    @Option(names = "--fpp", paramLabel = "P", converter = Amounts.Rate.class, description = SizeOptions.RATE_HELP)
    @Nullable
    Double rate;

    @Mixin(name = "window")
    WindowOptions window;

    @Mixin(name = "recipe")
    RecipeOptions recipe;

    @Spec
    CommandSpec command;

    private Deduplicator open() {
        if (capacity == null || rate == null) {
            requireNoDescription();
            return openFor("dedupe with", Deduplicator.class);
        }
        DedupeSpec sized = window.applyTo(DedupeSpec.of(capacity, rate));
        if (!Files.exists(file)) {
            DedupeSpec spec = recipe.applyTo(sized, input);
            return Shutdown.closes(Filters.openOrCreate(spec, OffHeap.file(file)));
        }
        // The sizes are checked by a reader, since a writer with a spec would need the clock of a file on event time.
        DedupeSpec expected = recipe.describe(sized, input.column());
        Filters.openReadOnly(expected, OffHeap.file(file)).close();
        return openFor("dedupe with", Deduplicator.class);
    }

    private void requireNoDescription() {
        if (capacity != null || rate != null) {
            throw new IllegalArgumentException("--keys and --fpp go together");
        }
        if (!Files.exists(file)) {
            throw new IllegalArgumentException(file + " does not exist; give --keys and --fpp to make it");
        }
        for (String mixin : List.of("window", "recipe")) {
            for (OptionSpec option :
                    Objects.requireNonNull(command.mixins().get(mixin)).options()) {
                if (command.commandLine().getParseResult().hasMatchedOption(option)) {
                    throw new IllegalArgumentException(option.longestName()
                            + " describes the filter, so it goes with --keys and --fpp; without them, " + file
                            + " is used as it is");
                }
            }
        }
    }

    @Override
    public Integer call() {
        KeyInput keys = keys().printingRows(true);
        try (Deduplicator seen = open()) {
            report(keys.read(Keying.ofList(seen), batch -> {
                try {
                    print(batch, seen.addAllIfAbsent(batch.keys(), 0, batch.count(), batch.hits()));
                } catch (FilterFullException e) {
                    print(batch, e.results());
                    throw e;
                }
            }));
        }
        return 0;
    }

    private static void print(Batch batch, int newKeys) {
        batch.printRows(batch.selectRows(newKeys, false));
    }
}
