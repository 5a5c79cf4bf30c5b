/** The commands that build a set index and ask it. It may use the command package and those below it. */
@NullMarked
package io.offsieve.cli.sets;

import org.jspecify.annotations.NullMarked;
