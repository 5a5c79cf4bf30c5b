package io.offsieve;

import java.util.Locale;

/** The structures that the file format can hold. */
public enum FilterKind {
    /** Add and query: the fastest. */
    BLOOM(1),
    /** A Bloom filter of small counters, so that keys can be removed. */
    COUNTING(2),
    /** A Bloom filter that grows. */
    SCALABLE(3),
    /** Removal in little space. */
    CUCKOO(4),
    /** Removal, exact counts, merging and doubling. */
    QUOTIENT(5),
    /** Built once from all its keys: the smallest. */
    FUSE(6),
    /** Built once, with a model that spends bits only where members and non-members look alike. */
    LEARNED(7),
    /** One winner per key. */
    DEDUPE(8),
    /** A limited number of grants per key. */
    CAP(9),
    /** Built once from many named sets: says which of them hold a key. */
    SETS(10),
    /** A Bloom filter with Guava's bits, which either library can read. */
    GUAVA(11);

    private final int id;

    FilterKind(int id) {
        this.id = id;
    }

    /** {@return the number that stands for this kind in a file} */
    public int id() {
        return id;
    }

    /** Returns the name in lower case, as the command line spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
