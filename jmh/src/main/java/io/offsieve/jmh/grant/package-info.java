/** The contestants of the deduplicator and the cap. */
package io.offsieve.jmh.grant;
