/**
 * Prepares text and encodes it as UTF-8, so that it can become a key. It may use the memory package and those below.
 */
@NullMarked
package io.offsieve.internal.key;

import org.jspecify.annotations.NullMarked;
