package io.offsieve.cli.command;

import io.offsieve.GuavaBloomFilter;
import io.offsieve.MembershipFilter;
import io.offsieve.cli.option.ForeignFormat;
import io.offsieve.cli.output.Units;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Write a guava filter as Guava's BloomFilter.readFrom reads it. Writers may keep writing.",
        footer = "  offsieve export seen.osv seen.guava --to guava")
public final class ExportCommand extends FileCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "OUT",
            description = "The new file. It must not exist. The default, or -, is stdout.")
    String out = "-";

    @Option(names = "--to", paramLabel = "FORMAT", description = "guava (the default).")
    ForeignFormat format = ForeignFormat.GUAVA;

    @Override
    public Integer call() throws IOException {
        try (MembershipFilter filter = Filters.openReadOnly(OffHeap.file(file))) {
            if (!(filter instanceof GuavaBloomFilter guava)) {
                throw new IllegalArgumentException("cannot export " + file + ": it is a "
                        + filter.info().kind() + " filter, and only a guava filter has Guava's bits");
            }
            long bytes = out.equals("-") ? writeToStdout(guava) : writeWhole(guava, Path.of(out));
            terminal()
                    .err()
                    .println("exported " + Units.bytes(bytes) + "; read them in " + format + " with the "
                            + guava.funnel() + " funnel");
        }
        return 0;
    }

    private long writeToStdout(GuavaBloomFilter filter) {
        if (terminal().terminals().contains("out")) {
            throw new IllegalArgumentException("the output is binary, so name a file for it or redirect it");
        }
        return filter.writeGuavaTo(terminal().out());
    }

    /** The file gets its name only when it is complete, so that no reader sees part of it. */
    private static long writeWhole(GuavaBloomFilter filter, Path target) throws IOException {
        if (Files.exists(target)) {
            throw new IllegalArgumentException(target + " already exists, and exporting never overwrites");
        }
        if (!Files.isWritable(target.toAbsolutePath().resolveSibling("."))) {
            throw new IllegalArgumentException("cannot write " + target + ": its directory is missing or read-only");
        }
        Path partial = target.resolveSibling(".offsieve-" + UUID.randomUUID());
        partial.toFile().deleteOnExit();
        try (FileOutputStream stream = new FileOutputStream(partial.toFile())) {
            long bytes = filter.writeGuavaTo(stream);
            stream.getFD().sync();
            Files.move(partial, target);
            return bytes;
        } catch (IOException e) {
            throw new IOException("cannot write " + target + ": " + e.getMessage(), e);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
