/** Filters in files, whether the library or the caller has mapped them. */
@NullMarked
package io.offsieve.offheap.internal.file;

import org.jspecify.annotations.NullMarked;
