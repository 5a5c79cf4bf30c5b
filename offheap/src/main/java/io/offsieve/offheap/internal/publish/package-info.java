/**
 * Puts finished files in place in one step. It may use every other internal package of this module, and the core
 * module.
 */
@NullMarked
package io.offsieve.offheap.internal.publish;

import org.jspecify.annotations.NullMarked;
