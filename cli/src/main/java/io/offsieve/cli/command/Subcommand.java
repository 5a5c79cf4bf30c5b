package io.offsieve.cli.command;

import io.offsieve.cli.output.Terminal;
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
}
