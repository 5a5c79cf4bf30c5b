/**
 * The file format: header, metadata, control line, seal and streams. It knows no kind, and may use the key package and
 * those below.
 */
@NullMarked
package io.offsieve.internal.format;

import org.jspecify.annotations.NullMarked;
