package io.offsieve.cli.command;

import io.offsieve.BloomSpec;
import io.offsieve.CapSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.FilterKind;
import io.offsieve.MembershipFilter;
import io.offsieve.Planner;
import io.offsieve.SizedSpec;
import io.offsieve.cli.input.InputOptions;
import io.offsieve.cli.option.Amounts;
import io.offsieve.cli.option.RecipeOptions;
import io.offsieve.cli.option.SizeOptions;
import io.offsieve.cli.option.WindowOptions;
import io.offsieve.cli.output.Progress;
import io.offsieve.cli.output.Units;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Make an empty filter file. An existing file is never touched.",
        footer = {
            "  offsieve create seen.osv --keys 100M --fpp 1%%",
            "  offsieve create ids.osv --keys 1e6 --fpp 1e-4 --kind cuckoo --numbers",
            "  offsieve create orders.osv --keys 30M --fpp 1e-9 --kind dedupe --window day --zone America/New_York --starts 17:00",
            "  offsieve create caps.osv --keys 50M --fpp 1e-6 --kind cap --limit 3 --window 1h --and-limit 10/1d --grants 100M"
        })
public final class CreateCommand extends FileCommand {
    @Mixin
    SizeOptions size;

    @Option(
            names = "--kind",
            paramLabel = "K",
            description = "bloom (the default), counting, scalable, cuckoo, quotient, dedupe or cap.")
    FilterKind kind = FilterKind.BLOOM;

    @Option(names = "--compact", description = "A bloom filter that is up to a sixth smaller, with slower adds.")
    boolean compact;

    @Mixin
    RecipeOptions recipe;

    @Mixin
    WindowOptions window;

    @Option(
            names = "--event-time",
            description = "The window runs on the clock of the application that opens the file.")
    boolean eventTime;

    @Option(names = "--limit", paramLabel = "N", description = "A cap's most grants per key within --window.")
    @Nullable
    Integer limit;

    @Option(
            names = "--and-limit",
            paramLabel = "N/TIME",
            description = "A further limit, such as 10/1d or 10/day. May be repeated.")
    List<String> furtherLimits = new ArrayList<>();

    @Option(
            names = "--grants",
            paramLabel = "N",
            converter = Amounts.Count.class,
            description = "Size a cap for this many grants in all, not for every key at its limit.")
    @Nullable
    Long grants;

    @Override
    public Integer call() {
        if (kind != FilterKind.CAP && (limit != null || grants != null || !furtherLimits.isEmpty())) {
            throw new IllegalArgumentException("--limit, --and-limit and --grants go with --kind cap");
        }
        if (compact && kind != FilterKind.BLOOM) {
            throw new IllegalArgumentException("--compact goes with --kind bloom");
        }
        if (eventTime && !window.hasWindow()) {
            throw new IllegalArgumentException("--event-time needs --window");
        }
        if (kind == FilterKind.CAP && limit == null) {
            throw new IllegalArgumentException("--kind cap needs --limit");
        }
        // Creating reads no clock; the spec only records whose it will be.
        InstantSource clock = eventTime ? InstantSource.fixed(Instant.EPOCH) : InstantSource.system();
        if (limit != null) {
            CapSpec cap = CapSpec.of(size.keys, size.rate, limit).withClock(clock);
            return create(window.applyTo(grants == null ? cap : cap.withExpectedGrants(grants), furtherLimits));
        }
        if (kind == FilterKind.DEDUPE) {
            return create(window.applyTo(DedupeSpec.of(size.keys, size.rate).withClock(clock)));
        }
        if (window.anyGiven()) {
            throw new IllegalArgumentException(
                    "--window, --zone, --starts, --slack and --grow-to go with --kind dedupe or cap");
        }
        if (compact) {
            return create(BloomSpec.of(size.keys, size.rate).compact());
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
