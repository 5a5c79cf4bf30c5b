package io.offsieve.internal;

import io.offsieve.MembershipFilter;

/** The geometry of one kind's body. A constructor refuses values that would make the algorithm misbehave. */
public interface Layout {
    /** The most that a body may take: 1 TiB. */
    long MAX_BYTES = 1L << 40;

    int LINE = 64;

    /** The values that the header stores; at most {@link Header#GEOMETRY_FIELDS}. */
    long[] fields();

    /** The size of the body, in whole cache lines; for a kind that grows, its size at birth. */
    long bodyBytes();

    /** The expected rate with this many keys, digest collisions aside. */
    double rate(long keys);

    int cacheLines();

    /** Lays the kind's filter over an image that has this layout. */
    MembershipFilter attach(Image image);

    /** The oldest version of the file format that has this layout. Files say it, so that older releases read what they can. */
    default int formatVersion() {
        return 1;
    }

    default boolean grows() {
        return false;
    }

    /** Whether the kind exists only in sealed form. */
    default boolean immutable() {
        return false;
    }

    static long wholeLines(long bytes) {
        return (bytes + LINE - 1) & -LINE;
    }

    static long require(String name, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(name + " must be from " + min + " to " + max + ", but is " + value);
        }
        return value;
    }

    static long requireFits(double bytes) {
        if (bytes > MAX_BYTES) {
            throw new IllegalArgumentException("these keys and this rate need more than the limit of 1 TiB per filter");
        }
        return (long) bytes;
    }
}
