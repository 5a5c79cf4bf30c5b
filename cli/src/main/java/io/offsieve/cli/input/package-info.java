/**
 * Turns files and pipes into batches of keys, and holds the options that say how.
 * It may use {@code output}, and opens no filter.
 */
package io.offsieve.cli.input;
