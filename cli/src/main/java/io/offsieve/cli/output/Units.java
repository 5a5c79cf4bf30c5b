package io.offsieve.cli.output;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Writes counts, sizes and rates for people to read. */
public final class Units {
    private Units() {}

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** A count with its noun, which takes an s unless the count is 1. */
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** A share as a percentage, to one decimal where that is not zero. */
    public static String share(double share) {
        return String.format(Locale.ROOT, "%.1f", 100 * share).replace(".0", "") + "%";
    }

    public static String bytes(long bytes) {
        int step = Math.min(4, (Long.toString(bytes).length() - 1) / 3);
        return step == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %cB", bytes / Math.pow(1000, step), " kMGT".charAt(step));
    }

    /** A size, and its share for each of the things that it holds, if there are any. */
    public static String bytes(long bytes, long count, String noun) {
        return bytes(bytes) + (count == 0 ? "" : ", " + decimal(8.0 * bytes / count) + " bits per " + noun);
    }

    public static String rate(double rate) {
        return rate == 0 || rate >= 1e-5
                ? new BigDecimal(100 * rate)
                                .round(new MathContext(3))
                                .stripTrailingZeros()
                                .toPlainString() + "%"
                : String.format(Locale.ROOT, "%.2e", rate);
    }

    public static String decimal(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }
}
