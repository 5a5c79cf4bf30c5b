/**
 * What a command prints with: its streams, the progress bar, JSON, and numbers for people.
 * It uses no other package of this module.
 */
package io.offsieve.cli.output;
