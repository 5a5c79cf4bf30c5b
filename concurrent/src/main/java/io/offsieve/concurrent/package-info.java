/** Creates, opens, builds and reloads filters. Start at {@link io.offsieve.concurrent.Filters}. */
@NullMarked
package io.offsieve.concurrent;

import org.jspecify.annotations.NullMarked;
