package io.offsieve;

/**
 * What a scan of a filter found. Under concurrent writes the figures are approximate.
 *
 * @param fill the share of bits, counters or slots in use
 * @param estimatedKeys distinct keys held; a Bloom table with no clear bit reports as if one were clear, which is a
 *     lower bound
 * @param falsePositiveRate the rate at the present fill
 * @param saturated whether the filter is past what it was sized for: its rate is over 1.1 times the requested one,
 *     or its slots are about to run out
 */
public record FilterStats(double fill, long estimatedKeys, double falsePositiveRate, boolean saturated) {}
