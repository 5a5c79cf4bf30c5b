package io.offsieve;

import java.io.Serializable;
import java.util.Iterator;

/**
 * How a Bloom table is cut into shards that different machines can fill. Each key becomes a few hashes, and each hash goes
 * to one shard. Instances are immutable and thread-safe, and {@code Filters.buildSharded} hands them out.
 */
public interface BloomShards extends Serializable {
    /** The most bytes that a shard has, apart from one word that overlaps the next. */
    int MAX_BYTES = 1 << 24;

    /** {@return the number of shards} */
    int count();

    /** {@return the size of the largest shard} */
    int largestBytes();

    /** {@return the number of hashes that a key becomes} */
    int hashesPerKey();

    /**
     * Turns a key into its hashes.
     *
     * @param key the key
     * @param hashes receives {@link #hashesPerKey()} of them
     */
    void hash(long key, long[] hashes);

    /**
     * Turns text, prepared by the filter's {@link KeyRecipe}, into its hashes.
     *
     * @param text the key as text
     * @param hashes receives {@link #hashesPerKey()} of them
     * @throws IllegalArgumentException if the text is not of the recipe's form
     */
    void hash(String text, long[] hashes);

    /**
     * {@return the shard that a hash goes to, from 0}
     *
     * @param hash a hash from {@link #hash(long, long[])}
     */
    int shardOf(long hash);

    /**
     * {@return the bytes of a filled shard}
     *
     * @param shard the shard's number
     * @param blocks all hashes that go to the shard, in any order, as blocks of big-endian numbers
     */
    byte[] fill(int shard, Iterator<byte[]> blocks);
}
