package io.offsieve.bloom;

import io.offsieve.internal.Access;
import io.offsieve.internal.Header;
import io.offsieve.internal.Mix;
import io.offsieve.internal.Words;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/**
 * Cuts a Bloom table into stretches that can be filled on different machines. A key becomes one hash per line that
 * it touches; each goes to the shard that holds that line. A shard overlaps the next by a word, since a
 * window may run over its end.
 */
public final class BloomShards implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int MAX_SHARD_BITS = 24;

    private final BloomLayout layout;
    private final long salt;
    private final int shardBits;

    /** Makes at least {@code wanted} shards where the table is large enough, of at most 16 MiB each. */
    public BloomShards(Header header, int wanted) {
        this.layout = (BloomLayout) header.layout();
        this.salt = Mix.next(header.request().seed());
        this.shardBits = Math.clamp(63 - Long.numberOfLeadingZeros(layout.bodyBytes() / wanted), 16, MAX_SHARD_BITS);
    }

    public int count() {
        return (int) Math.ceilDiv(layout.bodyBytes(), 1L << shardBits);
    }

    private long offset(int shard) {
        return (long) shard << shardBits;
    }

    public int bytes(int shard) {
        return (int) (Math.min(layout.bodyBytes(), offset(shard + 1) + Long.BYTES) - offset(shard));
    }

    public int hashesPerKey() {
        return layout.linesPerKey();
    }

    public long firstHash(long key) {
        return Mix.hash(key, salt);
    }

    public long nextHash(long hash) {
        return Mix.next(hash);
    }

    public int shardOf(long hash) {
        long first = layout.isWindow()
                ? Windows.offset(hash, layout.windows())
                : Placement.firstOffset(hash, layout.bodyBytes());
        return (int) (first >>> shardBits);
    }

    /** Returns what sets a hash's bits in one shard's zeroed memory. */
    public LongConsumer filler(int shard, MemorySegment memory) {
        BloomTable table = new BloomTable(new Words(memory, Access.SINGLE_THREAD), layout);
        long origin = offset(shard);
        return layout.isWindow() ? hash -> table.addToWindow(hash, origin) : hash -> table.addToLine(hash, origin);
    }

    /** Puts a filled shard into the zeroed table. Shards must come in order. */
    public void place(int shard, byte[] filled, MemorySegment table) {
        Words target = new Words(table.asSlice(offset(shard)), Access.SINGLE_THREAD);
        long overlap = target.get(0);
        target.segment().copyFrom(MemorySegment.ofArray(filled));
        target.or(0, overlap);
    }
}
