/**
 * Words of memory and the regions that hold them, with bit and hash arithmetic. It may use the platform package.
 */
@NullMarked
package io.offsieve.internal.memory;

import org.jspecify.annotations.NullMarked;
