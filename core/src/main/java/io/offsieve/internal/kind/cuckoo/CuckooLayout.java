package io.offsieve.internal.kind.cuckoo;

import io.offsieve.MembershipFilter;
import io.offsieve.internal.filter.Layout;
import io.offsieve.internal.filter.Versions;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Limits;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Version stripes, one word per bucket, and the stripes' mirrors; see {@link Bucket}.
 *
 * @param spareBits bits of a bucket that only count repeats
 */
public record CuckooLayout(long buckets, int slots, int remainderBits, int spareBits, int formatVersion)
        implements Layout {
    private static final int VERSION_STRIPES = 8;
    private static final int MOST_SPARE_BITS = 8;
    static final long BUCKETS_AT = (long) VERSION_STRIPES * Limits.LINE;

    public CuckooLayout {
        Limits.require("buckets", buckets, 1, Limits.MAX_BYTES / Long.BYTES);
        Limits.require("slots", slots, 2, 8);
        Limits.require("remainder bits", remainderBits, 4, 63 / slots - 1);
        Limits.require("spare bits", spareBits, 0, formatVersion == 1 ? 0 : 63 - slots * (remainderBits + 1L));
    }

    public static CuckooLayout of(long[] fields, int formatVersion) {
        return new CuckooLayout(
                fields[0],
                Math.toIntExact(fields[1]),
                Math.toIntExact(fields[2]),
                Math.toIntExact(fields[3]),
                formatVersion);
    }

    /** Tries every way to divide a word, lowering the load where that is what meets the rate. */
    public static CuckooLayout plan(Request request) {
        CuckooLayout best = null;
        for (int slots = 2; slots <= 8; slots++) {
            // Of equal sizes the first is kept, and spare bits and wide remainders leave room for counts.
            for (int spare = MOST_SPARE_BITS; spare >= 0; spare--) {
                // A bucket with one free slot must have a bit to count with for each of its entries.
                for (int bits = (63 - spare) / slots - 1; bits >= Math.max(4, slots - 1 - spare); bits--) {
                    CuckooLayout fitted = new CuckooLayout(1, slots, bits, spare, 2).fit(request);
                    best = fitted != null && (best == null || fitted.buckets < best.buckets) ? fitted : best;
                }
            }
        }
        if (best == null) {
            throw request.unreachable();
        }
        return best;
    }

    /** Returns this shape with enough buckets, unless the rate would leave them nearly empty. */
    private @Nullable CuckooLayout fit(Request request) {
        double keys = (double) request.keys();
        double forRate = 2 * keys / fingerprints() / -StrictMath.log1p(-request.tableRate());
        // Small tables need slack against an uneven draw.
        double forLoad = Math.max(keys, 0.97 * (keys + 4 * Math.sqrt(keys) + 24)) / ratedLoad() / slots;
        double needed = Math.ceil(Math.max(forRate, forLoad));
        return needed <= Math.min(16 * forLoad, (double) (Limits.MAX_BYTES / Long.BYTES))
                ? new CuckooLayout((long) needed, slots, remainderBits, spareBits, formatVersion)
                : null;
    }

    /** A few points below the load at which a table with such buckets jams, under the worst mix of repeats. */
    double ratedLoad() {
        if (slots == 2) {
            // A repeated key takes both slots of its bucket, unless there are bits to count it in.
            return spareBits >= 6 || !countsRepeats() ? 0.8 : 0.4;
        }
        return slots == 3 ? 0.9 : slots == 4 ? 0.94 : 0.95;
    }

    boolean countsRepeats() {
        return formatVersion > 1;
    }

    /** The buckets of format 1 are valid as they are in format 2. */
    CuckooLayout inNewestFormat() {
        return new CuckooLayout(buckets, slots, remainderBits, spareBits, 2);
    }

    long fingerprints() {
        return (64L - spareBits - slots * (remainderBits + 1L)) << remainderBits;
    }

    private long bucketsEnd() {
        return BUCKETS_AT + Limits.wholeLines(buckets * Long.BYTES);
    }

    /** The permits to move an entry are the words that the version counters leave free in their lines. */
    static long[] movePermits() {
        return LongStream.range(0, BUCKETS_AT / Long.BYTES)
                .map(word -> word * Long.BYTES)
                .filter(offset -> offset % Limits.LINE != 0)
                .toArray();
    }

    /** Returns the first permit in the line of a fingerprint's version counter, which a move writes anyway. */
    static int preferredPermit(long fingerprint) {
        return (int) (fingerprint & (VERSION_STRIPES - 1)) * (Limits.LINE / Long.BYTES - 1);
    }

    Versions versions() {
        return new Versions(VERSION_STRIPES, Limits.LINE, formatVersion == 1 ? 0 : bucketsEnd());
    }

    @Override
    public long[] fields() {
        return new long[] {buckets, slots, remainderBits, spareBits};
    }

    @Override
    public long bodyBytes() {
        return bucketsEnd() + (formatVersion == 1 ? 0 : versions().bytes());
    }

    @Override
    public double rate(long keys) {
        return -Math.expm1(-2.0 * keys / buckets / fingerprints());
    }

    @Override
    public int cacheLines() {
        return 2;
    }

    @Override
    public MembershipFilter attach(StoredFilter stored) {
        return new Cuckoo(stored, this);
    }

    @Override
    public String toString() {
        return buckets + " buckets of " + slots + " slots; " + fingerprints() + " fingerprints";
    }
}
