/**
 * The deduplicator and the frequency cap, which share one table of grants. It may use the spill package and those
 * below.
 */
@NullMarked
package io.offsieve.internal.kind.grant;

import org.jspecify.annotations.NullMarked;
