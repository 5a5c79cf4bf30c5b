/** Puts finished files in place in one step. */
@NullMarked
package io.offsieve.offheap.internal.publish;

import org.jspecify.annotations.NullMarked;
