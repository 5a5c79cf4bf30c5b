/**
 * Threads, and the wording of I/O failures. It may use nothing else of the library but its exceptions.
 */
@NullMarked
package io.offsieve.internal.platform;

import org.jspecify.annotations.NullMarked;
