/**
 * Finds the keys in UTF-8 text. {@link io.offsieve.cli.input.format.Lines} splits the text, and one
 * {@link io.offsieve.cli.input.format.Format} for each kind of list says which part of a row is a key.
 *
 * <p>Every decision here depends on the bytes alone, never on how many of them have arrived. This package knows nothing
 * of files, options or filters, and uses no other package of this module.
 */
package io.offsieve.cli.input.format;
