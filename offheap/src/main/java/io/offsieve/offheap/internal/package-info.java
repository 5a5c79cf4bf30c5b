/** What a storage does for the library, and the file operations that all storages share. */
@NullMarked
package io.offsieve.offheap.internal;

import org.jspecify.annotations.NullMarked;
