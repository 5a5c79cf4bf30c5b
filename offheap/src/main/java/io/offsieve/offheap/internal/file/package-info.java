/**
 * Filters in files, whether the library or the caller has mapped them. It may use the memory and lock packages, the
 * shared file operations and the core module.
 */
@NullMarked
package io.offsieve.offheap.internal.file;

import org.jspecify.annotations.NullMarked;
