/**
 * The cuckoo filter, and its lock-free protocol for moving entries. It may use the spill package and those below.
 */
@NullMarked
package io.offsieve.internal.kind.cuckoo;

import org.jspecify.annotations.NullMarked;
