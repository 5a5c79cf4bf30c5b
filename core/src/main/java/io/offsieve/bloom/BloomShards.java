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

    private final long[] fields;
    private final long tableBytes;
    private final boolean window;
    private final long windows;
    private final long salt;
    private final int shardBits;

    /** Makes at least {@code wanted} shards where the table is large enough, of at most 16 MiB each. */
    public BloomShards(Header header, int wanted) {
        this.fields = header.layout().fields();
        this.tableBytes = header.bodyBytes();
        this.window = BloomLayout.of(fields).isWindow();
        this.windows = BloomLayout.of(fields).windows();
        this.salt = Mix.next(header.request().seed());
        this.shardBits = Math.clamp(63 - Long.numberOfLeadingZeros(tableBytes / wanted), 16, MAX_SHARD_BITS);
    }

    public int count() {
        return (int) Math.ceilDiv(tableBytes, 1L << shardBits);
    }

    private long offset(int shard) {
        return (long) shard << shardBits;
    }

    public int bytes(int shard) {
        return (int) (Math.min(tableBytes, offset(shard + 1) + Long.BYTES) - offset(shard));
    }

    public int hashesPerKey() {
        return (int) fields[1];
    }

    public long firstHash(long key) {
        return Mix.hash(key, salt);
    }

    public long nextHash(long hash) {
        return Mix.next(hash);
    }

    public int shardOf(long hash) {
        return (int) ((window ? Windows.offset(hash, windows) : Placement.firstOffset(hash, tableBytes)) >>> shardBits);
    }

    /** Returns what sets a hash's bits in one shard's zeroed memory. */
    public LongConsumer filler(int shard, MemorySegment memory) {
        BloomTable table = new BloomTable(new Words(memory, Access.SINGLE_THREAD), BloomLayout.of(fields));
        long origin = offset(shard);
        return window ? hash -> table.addToWindow(hash, origin) : hash -> table.addToLine(hash, origin);
    }

    /** Puts a filled shard into the zeroed table. Shards must come in order. */
    public void place(int shard, byte[] filled, MemorySegment table) {
        Words target = new Words(table.asSlice(offset(shard)), Access.SINGLE_THREAD);
        long overlap = target.get(0);
        target.segment().copyFrom(MemorySegment.ofArray(filled));
        target.or(0, overlap);
    }
}
