/** Filters in native memory, the library's or the caller's. */
@NullMarked
package io.offsieve.offheap.internal.memory;

import org.jspecify.annotations.NullMarked;
