/**
 * What the kinds share: base classes, batches, version counters, the writers' lock, and the interfaces by which a kind
 * describes itself. It may use the format package and those below.
 */
@NullMarked
package io.offsieve.internal.filter;

import org.jspecify.annotations.NullMarked;
