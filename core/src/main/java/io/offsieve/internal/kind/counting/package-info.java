/**
 * The counting Bloom filter. It takes its shapes from the Bloom package. It may use the spill package and those below.
 */
@NullMarked
package io.offsieve.internal.kind.counting;

import org.jspecify.annotations.NullMarked;
