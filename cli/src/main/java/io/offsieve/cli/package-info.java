/**
 * The entry point of the {@code offsieve} command: it picks a command, runs it, and turns a failure into one line.
 * It may use every other package of this module, and none of them uses it.
 */
package io.offsieve.cli;
