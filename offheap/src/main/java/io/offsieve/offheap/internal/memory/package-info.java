/**
 * Filters in native memory, the library's or the caller's. It may use the lock package, the shared file operations and
 * the core module.
 */
@NullMarked
package io.offsieve.offheap.internal.memory;

import org.jspecify.annotations.NullMarked;
