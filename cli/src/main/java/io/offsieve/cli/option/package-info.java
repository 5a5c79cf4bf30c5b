/**
 * The options that several commands share to describe a filter, and the parsing of their values.
 * It uses no other package of this module.
 */
package io.offsieve.cli.option;
