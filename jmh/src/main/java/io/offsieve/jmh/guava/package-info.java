/** The benchmark of the filter that has Guava's bits. */
package io.offsieve.jmh.guava;
