/** Gauges for a filter. */
@NullMarked
package io.offsieve.micrometer;

import org.jspecify.annotations.NullMarked;
