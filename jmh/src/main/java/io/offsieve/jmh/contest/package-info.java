/** What the contestants of all kinds share: their calls, keys and conditions. */
package io.offsieve.jmh.contest;
