/**
 * The interface between storages and the rest of the library, and the file operations that all storages share. It may
 * use the core module, and none of its own subpackages.
 */
@NullMarked
package io.offsieve.offheap.internal;

import org.jspecify.annotations.NullMarked;
