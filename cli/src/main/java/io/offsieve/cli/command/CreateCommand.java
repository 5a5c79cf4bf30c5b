package io.offsieve.cli.command;

import io.offsieve.FilterKind;
import io.offsieve.MembershipFilter;
import io.offsieve.Planner;
import io.offsieve.SizedSpec;
import io.offsieve.cli.input.InputOptions;
import io.offsieve.cli.option.RecipeOptions;
import io.offsieve.cli.option.SizeOptions;
import io.offsieve.cli.output.Progress;
import io.offsieve.cli.output.Units;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Make an empty filter file. An existing file is never touched.",
        footer = {
            "  offsieve create seen.osv --keys 100M --fpp 1%%",
            "  offsieve create ids.osv --keys 1e6 --fpp 1e-4 --kind cuckoo --numbers"
        })
public final class CreateCommand extends FileCommand {
    @Mixin
    SizeOptions size;

    @Option(
            names = "--kind",
            paramLabel = "K",
            description = "bloom (the default), counting, scalable, cuckoo or quotient.")
    FilterKind kind = FilterKind.BLOOM;

    @Mixin
    RecipeOptions recipe;

    @Override
    public Integer call() {
        if (kind == FilterKind.CAP) {
            throw new IllegalArgumentException("a frequency cap is made from Java, by CapSpec");
        }
        if (kind == FilterKind.DEDUPE) {
            throw new IllegalArgumentException("'offsieve dedupe' makes its own file");
        }
        return create(Planner.forKeys(size.keys).falsePositiveRate(size.rate).spec(kind));
    }

    private <S extends SizedSpec<S, F>, F extends MembershipFilter> int create(SizedSpec<S, F> sized) {
        S spec = recipe.applyTo(sized, new InputOptions());
        Progress.during(terminal(), "creating", () -> Filters.create(spec, OffHeap.file(file)))
                .close();
        terminal()
                .err()
                .println("created " + file + ": " + kind + ", "
                        + Units.bytes(spec.plan().bytes()));
        return 0;
    }
}
