/**
 * The blocked Bloom filter: its shapes, their sizing, and its table, which the counting and scalable filters build on.
 * It may use the spill package and those below.
 */
@NullMarked
package io.offsieve.internal.kind.bloom;

import org.jspecify.annotations.NullMarked;
