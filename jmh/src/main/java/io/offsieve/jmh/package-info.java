/** The programs that run the benchmarks and print their tables. Each kind has a package of contestants. */
package io.offsieve.jmh;
