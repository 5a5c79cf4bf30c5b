/**
 * The learned filter and its trainer. Its tables come from the fuse package. It may use the spill package and those
 * below.
 */
@NullMarked
package io.offsieve.internal.kind.learned;

import org.jspecify.annotations.NullMarked;
