/** Offsieve on the same bits as Guava. */
package io.offsieve.jmh.guava;
