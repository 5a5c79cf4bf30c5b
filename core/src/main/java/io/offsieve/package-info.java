/** Filter types, the specs that describe them, and the digests that turn any key into a {@code long}. */
@NullMarked
package io.offsieve;

import org.jspecify.annotations.NullMarked;
