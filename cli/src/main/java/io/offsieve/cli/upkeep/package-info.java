/**
 * The commands that look after a filter in service: backing up, restoring, resizing, clearing and checking its load. It
 * may use the command package and those below it.
 */
@NullMarked
package io.offsieve.cli.upkeep;

import org.jspecify.annotations.NullMarked;
