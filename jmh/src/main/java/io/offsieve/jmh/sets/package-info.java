/** The set index beside other ways to find a key's sets. */
package io.offsieve.jmh.sets;
