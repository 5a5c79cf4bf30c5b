/**
 * The binary fuse filter, and the peeler that builds it. It may use the spill package and those below.
 */
@NullMarked
package io.offsieve.internal.kind.fuse;

import org.jspecify.annotations.NullMarked;
