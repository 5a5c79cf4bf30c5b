/**
 * Tracks who is writing a file, and whether what its writers left can be trusted. It may use the shared file operations
 * and the core module.
 */
@NullMarked
package io.offsieve.offheap.internal.lock;

import org.jspecify.annotations.NullMarked;
