/**
 * The {@code demo} command and the child processes that it starts.
 * It may use {@code command}, {@code input} and {@code output}.
 */
package io.offsieve.cli.demo;
