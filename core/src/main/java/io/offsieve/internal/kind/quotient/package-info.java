/**
 * The counting quotient filter, and the journal through which its writers change it. It may use the spill package and
 * those below.
 */
@NullMarked
package io.offsieve.internal.kind.quotient;

import org.jspecify.annotations.NullMarked;
