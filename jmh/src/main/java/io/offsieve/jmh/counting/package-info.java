/** The contestants of the counting filter. */
package io.offsieve.jmh.counting;
