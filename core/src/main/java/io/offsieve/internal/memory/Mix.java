package io.offsieve.internal.memory;

/** The integer hashing that all kinds share. It is part of the file format. */
public final class Mix {
    /** 2^64 divided by the golden ratio. */
    public static final long GOLDEN = 0x9e3779b97f4a7c15L;

    private Mix() {}

    /** A bijection with full avalanche: variant 13 of Stafford's mixers. */
    public static long mix(long value) {
        long x = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        x = (x ^ (x >>> 27)) * 0x94d049bb133111ebL;
        return x ^ (x >>> 31);
    }

    /** Derives a hash that is independent of the one given. */
    public static long next(long hash) {
        return mix(hash + GOLDEN);
    }

    /** A key's hash in a filter whose salt is {@code next(seed)}. */
    public static long hash(long key, long salt) {
        return mix(key ^ salt);
    }

    /** Maps a hash onto {@code [0, size)} by its high bits. */
    public static long scale(long hash, long size) {
        return Math.unsignedMultiplyHigh(hash, size);
    }

    /** The chance that an absent key has the digest of one of {@code keys} present ones. */
    public static double digestFloor(long keys) {
        return keys * 0x1p-64;
    }
}
