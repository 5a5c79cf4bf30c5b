/**
 * Creates, opens, builds and reloads filters. Start at {@link io.offsieve.concurrent.Filters}. It may use the core and
 * offheap modules, but never touches a filter's words itself.
 */
@NullMarked
package io.offsieve.concurrent;

import org.jspecify.annotations.NullMarked;
