/** Keys, storage, clocks, agents and counters for Agrona. */
@NullMarked
package io.offsieve.agrona;

import org.jspecify.annotations.NullMarked;
