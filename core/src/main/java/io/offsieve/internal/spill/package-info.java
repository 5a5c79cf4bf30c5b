/**
 * Sorts hashes and drops their repeats in bounded memory, for the kinds that are built from all their keys. It may use
 * the filter package and those below.
 */
@NullMarked
package io.offsieve.internal.spill;

import org.jspecify.annotations.NullMarked;
