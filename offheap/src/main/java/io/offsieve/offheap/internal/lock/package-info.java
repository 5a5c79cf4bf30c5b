/** Who is writing a file, and whether what its writers left can be trusted. */
@NullMarked
package io.offsieve.offheap.internal.lock;

import org.jspecify.annotations.NullMarked;
