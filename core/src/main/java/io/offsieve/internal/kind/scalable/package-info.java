/**
 * The Bloom filter that grows by stages, each a table from the Bloom package. It may use the spill package and those
 * below.
 */
@NullMarked
package io.offsieve.internal.kind.scalable;

import org.jspecify.annotations.NullMarked;
