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
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.nio.file.Files;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "Print each line's first sighting, in order. Copies that share FILE print each line once between them.",
        footer = {
            "  offsieve dedupe seen.osv --keys 100M --fpp 1e-9 < urls.txt",
            "  tail -f orders.log | offsieve dedupe ids.osv --keys 30M --fpp 1e-9 --window 5m"
        })
public final class DedupeCommand extends InputCommand {
    @Mixin
    SizeOptions size;

    @Option(
            names = "--window",
            paramLabel = "TIME",
            converter = Amounts.Window.class,
            description = "Forget lines after this long, such as 30s or 5m; --keys is then per window.")
    @Nullable
    Duration window;

    @Mixin
    RecipeOptions recipe;

    @Override
    public Integer call() {
        KeyInput keys = keys().printingRows(true);
        DedupeSpec sized = DedupeSpec.of(size.keys, size.rate);
        DedupeSpec spec = Files.exists(file) ? recipe.describe(sized, input.column()) : recipe.applyTo(sized, input);
        try (Deduplicator seen = Shutdown.closes(
                Filters.openOrCreate(window == null ? spec : spec.withWindow(window), OffHeap.file(file)))) {
            report(keys.read(Keying.ofList(seen.info()), batch -> {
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
