/**
 * The Bloom filter that has Guava's bits: its hash, its table and its stream. It may use the packages below the kinds, and
 * does not depend on Guava.
 */
@NullMarked
package io.offsieve.internal.kind.guava;

import org.jspecify.annotations.NullMarked;
