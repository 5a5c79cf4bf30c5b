package io.offsieve.internal.memory;

/** The sizes that every part of a filter keeps to, and the checks that refuse values outside a range. */
public final class Limits {
    /** The most that a body may take: 1 TiB. */
    public static final long MAX_BYTES = 1L << 40;

    /** The bytes of a cache line. */
    public static final int LINE = 64;

    private Limits() {}

    public static long wholeLines(long bytes) {
        return (bytes + LINE - 1) & -LINE;
    }

    public static long require(String name, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(name + " must be from " + min + " to " + max + ", but is " + value);
        }
        return value;
    }

    public static long requireFits(double bytes) {
        if (bytes > MAX_BYTES) {
            throw new IllegalArgumentException("these keys and this rate need more than the limit of 1 TiB per filter");
        }
        return (long) bytes;
    }
}
