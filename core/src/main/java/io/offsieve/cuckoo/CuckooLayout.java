package io.offsieve.cuckoo;

import io.offsieve.MembershipFilter;
import io.offsieve.internal.Image;
import io.offsieve.internal.Layout;
import io.offsieve.internal.Request;
import io.offsieve.internal.Versions;

/** Version stripes, then one word per bucket; see {@link Bucket}. */
public record CuckooLayout(long buckets, int slots, int remainderBits) implements Layout {
    static final Versions VERSIONS = new Versions(8, LINE);

    public CuckooLayout {
        Layout.require("buckets", buckets, 1, MAX_BYTES / Long.BYTES);
        Layout.require("slots", slots, 2, 8);
        Layout.require("remainder bits", remainderBits, 4, 63 / slots - 1);
    }

    public static CuckooLayout of(long[] fields) {
        return new CuckooLayout(fields[0], Math.toIntExact(fields[1]), Math.toIntExact(fields[2]));
    }

    /** Tries every way to divide a word, lowering the load where that is what meets the rate. */
    public static CuckooLayout plan(Request request) {
        CuckooLayout best = null;
        double keys = (double) request.keys();
        for (int slots = 2; slots <= 8; slots++) {
            for (int bits = 4; bits < 63 / slots; bits++) {
                double forRate = 2
                        * keys
                        / new CuckooLayout(1, slots, bits).fingerprints()
                        / -StrictMath.log1p(-request.tableRate());
                // Small tables need slack against an uneven draw.
                double forLoad = Math.max(keys, 0.97 * (keys + 4 * Math.sqrt(keys) + 24)) / ratedLoad(slots) / slots;
                double buckets = Math.ceil(Math.max(forRate, forLoad));
                if (buckets <= Math.min(16 * forLoad, (double) (MAX_BYTES / Long.BYTES))
                        && (best == null || buckets < best.buckets)) {
                    best = new CuckooLayout((long) buckets, slots, bits);
                }
            }
        }
        if (best == null) {
            throw request.unreachable();
        }
        return best;
    }

    /** A few points below the load at which a table with such buckets jams. */
    static double ratedLoad(int slots) {
        return slots == 2 ? 0.8 : slots == 3 ? 0.9 : slots == 4 ? 0.94 : 0.95;
    }

    long fingerprints() {
        return (64L - slots * (remainderBits + 1L)) << remainderBits;
    }

    @Override
    public long[] fields() {
        return new long[] {buckets, slots, remainderBits};
    }

    @Override
    public long bodyBytes() {
        return VERSIONS.bytes() + Layout.wholeLines(buckets * Long.BYTES);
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
    public MembershipFilter attach(Image image) {
        return new Cuckoo(image, this);
    }

    @Override
    public String toString() {
        return buckets + " buckets of " + slots + " slots; " + fingerprints() + " fingerprints";
    }
}
