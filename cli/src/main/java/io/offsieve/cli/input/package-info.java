/**
 * Turns files and pipes into batches of keys, and holds the options that say how.
 *
 * <p>{@link io.offsieve.cli.input.KeyInput} runs the pipeline: {@code Unpacking} gives the bytes, {@code Text} decodes
 * them, the format that {@code FormatChoice} picks finds the keys in each row, and {@code KeyBatcher} hashes those into a
 * {@link io.offsieve.cli.input.Batch}. This package may use {@code input.format} and {@code output}, and opens no
 * filter.
 */
package io.offsieve.cli.input;
