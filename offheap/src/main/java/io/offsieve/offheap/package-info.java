/**
 * The places where a filter can live, and the atomic replacement of filter files. Start at
 * {@link io.offsieve.offheap.OffHeap}. It may use the core module, and knows no kind of filter.
 */
@NullMarked
package io.offsieve.offheap;

import org.jspecify.annotations.NullMarked;
