package io.offsieve.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.BuildSpec;
import io.offsieve.FilterInfo;
import io.offsieve.FilterKind;
import io.offsieve.LearnedFilter;
import io.offsieve.LearnedSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.cli.input.Batch;
import io.offsieve.cli.input.KeyInput;
import io.offsieve.cli.input.Keying;
import io.offsieve.cli.input.Tally;
import io.offsieve.cli.option.Amounts;
import io.offsieve.cli.option.RecipeOptions;
import io.offsieve.cli.option.SizeOptions;
import io.offsieve.cli.output.Progress;
import io.offsieve.cli.output.Units;
import io.offsieve.concurrent.FilterBuilder;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.LearnedBuilder;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Build a sealed filter from a list of any length, in bounded memory.",
        footer = {
            "  offsieve build blocked.osv urls.txt.gz --fpp 0.4%%",
            "  offsieve build ads.osv hosts.txt --fpp 1e-6 --format hosts --domains",
            "  offsieve build pwned.osv sha1-counts.txt --fpp 1e-6 --hash sha1",
            "  offsieve build bad.osv bad.txt --fpp 1%% --kind learned --non-members good.txt"
        })
public final class BuildCommand extends InputCommand {
    @Option(
            names = "--fpp",
            required = true,
            paramLabel = "P",
            converter = Amounts.Rate.class,
            description = SizeOptions.RATE_HELP)
    double rate;

    @Option(names = "--kind", paramLabel = "K", description = "fuse (the default), bloom or learned.")
    FilterKind kind = FilterKind.FUSE;

    @Option(
            names = "--non-members",
            paramLabel = "INPUT",
            description = "For a learned filter: a sample of real queries that are not members. May be repeated.")
    List<String> nonMembers = new ArrayList<>();

    @Option(
            names = "--worst-fpp",
            paramLabel = "P",
            converter = Amounts.Rate.class,
            description = "For a learned filter: the bound for queries unlike the sample. The default is 25%%.")
    @Nullable
    Double worstRate;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Amounts.Bytes.class,
            description = "Hold this much of the keys before spilling to disk. The default is 128MiB.")
    @Nullable
    Long memory;

    @Option(names = "--replace", description = "Replace FILE in one step, even while it is being read.")
    boolean replace;

    @Option(names = "--allow-empty", description = "With --replace: replace FILE even if the input has no keys.")
    boolean allowEmpty;

    @Mixin
    RecipeOptions recipe;

    private @Nullable Tally members;

    @Override
    public Integer call() {
        if (kind != FilterKind.LEARNED && (!nonMembers.isEmpty() || worstRate != null)) {
            throw new IllegalArgumentException("--non-members and --worst-fpp need --kind learned");
        }
        if (allowEmpty && !replace) {
            throw new IllegalArgumentException("--allow-empty needs --replace");
        }
        if (Files.exists(file)) {
            requireReplaceable();
        }
        if (replace) {
            OffHeap.publish(file, this::build);
        } else {
            build(OffHeap.file(file)).close();
        }
        report(Objects.requireNonNull(members));
        return 0;
    }

    /** Refuses to replace anything but a filter. A user who forgot FILE would otherwise lose the list named first. */
    private void requireReplaceable() {
        if (!replace) {
            throw new IllegalArgumentException(file + " already exists; pass --replace to replace it");
        }
        try (InputStream in = Files.newInputStream(file)) {
            if (!new String(in.readNBytes(8), UTF_8).equals("OFFSIEVE")) {
                throw new IllegalArgumentException(file + " is not an Offsieve filter, so --replace leaves it alone");
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    private MembershipFilter build(Storage storage) {
        KeyInput keys = keys();
        MembershipFilter filter = switch (kind) {
            case FUSE -> buildPlain(BuildSpec.fuse(rate), keys, storage);
            case BLOOM -> buildPlain(BuildSpec.bloom(rate), keys, storage);
            case LEARNED -> buildLearned(keys, storage);
            default ->
                throw new IllegalArgumentException(
                        "--kind must be fuse, bloom or learned; 'offsieve create' makes the others");
        };
        FilterInfo info = filter.info();
        terminal()
                .err()
                .println("built " + file + ": " + info.kind() + ", " + Units.count(info.keys()) + " distinct keys, "
                        + Units.bytes(info.bytes()) + ", "
                        + Units.decimal(8.0 * info.bytes() / Math.max(1, info.keys())) + " bits per key");
        if (filter instanceof LearnedFilter learned) {
            terminal()
                    .err()
                    .println("false-positive rate: " + Units.rate(learned.heldOutRate())
                            + " on held-out non-members, at most " + Units.rate(learned.worstCaseRate())
                            + " on any text");
        }
        return filter;
    }

    private void readMembers(KeyInput keys, Consumer<Batch> builder) {
        members = keys.read(Keying.ofList(recipe.recipe(input.column())), builder);
        // A download that failed must not wipe the list that is in service.
        if (replace && !allowEmpty && members.keys() == 0) {
            throw new IllegalArgumentException("the input has no keys, so " + file + " is left as it is ("
                    + members.summary() + "); pass --allow-empty to replace it with an empty filter");
        }
    }

    private MembershipFilter buildPlain(BuildSpec spec, KeyInput keys, Storage storage) {
        try (FilterBuilder builder = Filters.builder(
                recipe.applyTo(memory == null ? spec : spec.withMemoryBudget(memory), input), storage)) {
            readMembers(keys, batch -> {
                for (int i = 0; i < batch.count(); i++) {
                    builder.add(batch.keys()[i]);
                }
            });
            return Progress.during(terminal(), "building", builder::build);
        }
    }

    private MembershipFilter buildLearned(KeyInput keys, Storage storage) {
        LearnedSpec spec = recipe.applyTo(LearnedSpec.of(rate), input);
        spec = worstRate == null ? spec : spec.withWorstCaseRate(worstRate);
        spec = memory == null ? spec : spec.withMemoryBudget(memory);
        try (LearnedBuilder builder = Filters.builder(spec, storage)) {
            if (!nonMembers.isEmpty()) {
                Tally sample = new KeyInput(terminal(), nonMembers, input.forSampleOfQueries())
                        .read(
                                Keying.ofList(recipe.recipe("").tidied()),
                                batch -> Stream.of(batch.texts()).forEach(builder::addNonMember));
                terminal().err().println("non-members: " + sample.summary());
            }
            readMembers(keys, batch -> Stream.of(batch.texts()).forEach(builder::add));
            MembershipFilter filter = Progress.during(terminal(), "learning", builder::build);
            terminal()
                    .err()
                    .println(builder.verdict() + (nonMembers.isEmpty() ? " (give a sample with --non-members)" : ""));
            return filter;
        }
    }
}
