/**
 * One class for each command, and the base classes that they share.
 *
 * <p>A new command is one class here that extends {@link io.offsieve.cli.command.Subcommand}, named in the list in
 * {@code Main}.
 * This package may use {@code option}, {@code input} and {@code output}.
 */
package io.offsieve.cli.command;
