/** The contestants of the fuse filter. */
package io.offsieve.jmh.fuse;
