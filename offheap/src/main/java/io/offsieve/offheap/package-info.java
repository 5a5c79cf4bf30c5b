/** The places a filter can live in, and the atomic replacement of filter files. */
@NullMarked
package io.offsieve.offheap;

import org.jspecify.annotations.NullMarked;
