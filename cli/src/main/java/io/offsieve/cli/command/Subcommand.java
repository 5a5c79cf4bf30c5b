package io.offsieve.cli.command;

import io.offsieve.FilterStats;
import io.offsieve.MembershipFilter;
import io.offsieve.cli.output.Terminal;
import io.offsieve.cli.output.Units;
import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** The base of every command. {@link #call} returns the exit status, and an exception's message becomes the error. */
public abstract class Subcommand implements Callable<Integer> {
    /** The top command, which owns the streams. */
    public interface Parent {
        Terminal terminal();
    }

    @ParentCommand
    private Parent parent;

    protected final Terminal terminal() {
        return parent.terminal();
    }

    /** Scans a filter, and warns if it holds more keys than its rate allows. */
    final void warnIfOverfull(MembershipFilter filter) {
        FilterStats stats = filter.computeStats();
        if (stats.saturated()) {
            terminal()
                    .err()
                    .println("warning: it is past its capacity of "
                            + Units.count(filter.info().keys(), "key") + "; its false-positive rate is now "
                            + Units.rate(stats.falsePositiveRate()));
        }
    }
}
