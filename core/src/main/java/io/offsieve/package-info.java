/**
 * The interfaces of the filters, the specs that describe them, the planner, and the digests that turn any key into a
 * {@code long}. Specs and the planner reach the kinds of filter only through the internal registry.
 */
@NullMarked
package io.offsieve;

import org.jspecify.annotations.NullMarked;
