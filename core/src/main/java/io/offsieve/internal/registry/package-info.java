/**
 * The one list of kinds, through which specs, the planner and the other modules reach them. It may use every other
 * package of this module.
 */
@NullMarked
package io.offsieve.internal.registry;

import org.jspecify.annotations.NullMarked;
