/** Keys and storage for Chronicle Bytes. */
@NullMarked
package io.offsieve.chronicle;

import org.jspecify.annotations.NullMarked;
