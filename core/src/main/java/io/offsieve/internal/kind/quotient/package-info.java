/**
 * The counting quotient filter, its writers' lock and their journal. It may use the spill package and those below.
 */
@NullMarked
package io.offsieve.internal.kind.quotient;

import org.jspecify.annotations.NullMarked;
