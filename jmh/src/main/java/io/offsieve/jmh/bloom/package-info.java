/** The contestants of the Bloom and scalable filters. */
package io.offsieve.jmh.bloom;
