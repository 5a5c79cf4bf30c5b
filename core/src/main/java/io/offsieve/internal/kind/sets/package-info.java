/** The set index, and the steps that build it. It may use the spill package and those below. */
@NullMarked
package io.offsieve.internal.kind.sets;

import org.jspecify.annotations.NullMarked;
