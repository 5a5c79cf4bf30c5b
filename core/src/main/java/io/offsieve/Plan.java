package io.offsieve;

/**
 * What a spec would make, worked out without making it.
 *
 * @param kind the structure
 * @param keys the capacity
 * @param bytes the size of the file or buffer, header included
 * @param falsePositiveRate the expected rate at capacity
 * @param cacheLines the cache lines that a typical look-up reads
 */
public record Plan(FilterKind kind, long keys, long bytes, double falsePositiveRate, int cacheLines) {
    /** {@return the size per key at capacity} */
    public double bitsPerKey() {
        return 8.0 * bytes / Math.max(1, keys);
    }

    /**
     * {@return the share of queries that the filter lets through, given the share that are true members}
     *
     * @param memberShare the share of queries that are for members, from 0 to 1
     * @throws IllegalArgumentException if it is out of that range
     */
    public double passedShare(double memberShare) {
        if (!(memberShare >= 0 && memberShare <= 1)) {
            throw new IllegalArgumentException("member share must be from 0 to 1, but is " + memberShare);
        }
        return memberShare + (1 - memberShare) * falsePositiveRate;
    }
}
