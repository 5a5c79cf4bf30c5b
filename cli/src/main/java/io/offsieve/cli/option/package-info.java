/**
 * The options that several commands share to describe a filter and its keys, and the parsing of their values.
 * It may use {@code input}.
 */
package io.offsieve.cli.option;
