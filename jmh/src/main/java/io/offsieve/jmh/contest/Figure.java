package io.offsieve.jmh.contest;

import java.util.Locale;
import java.util.stream.DoubleStream;

/**
 * The median of several measurements.
 *
 * @param error half of their range, as a share of the median; NaN for a single measurement
 */
public record Figure(double median, double error) {
    public static Figure of(DoubleStream measurements) {
        double[] sorted = measurements.sorted().toArray();
        int last = sorted.length - 1;
        double median = (sorted[last / 2] + sorted[(last + 1) / 2]) / 2;
        return new Figure(median, last == 0 ? Double.NaN : (sorted[last] - sorted[0]) / 2 / median);
    }

    public static String times(double ratio) {
        return String.format(Locale.ROOT, ratio < 10 ? "%.2fx" : "%.1fx", ratio);
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, median < 2 ? "%.2f" : "%.1f", median)
                + (Double.isNaN(error) ? "" : String.format(Locale.ROOT, " ±%.0f%%", 100 * error));
    }
}
