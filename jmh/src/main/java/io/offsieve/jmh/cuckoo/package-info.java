/** The contestants of the cuckoo and quotient filters. */
package io.offsieve.jmh.cuckoo;
