package io.offsieve.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** What every command has: its parent's streams. */
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    private Main parent;

    final Terminal terminal() {
        return parent.terminal;
    }
}
