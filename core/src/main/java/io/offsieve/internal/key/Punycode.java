package io.offsieve.internal.key;

import java.util.Arrays;

/**
 * The encoding of RFC 3492, which the JDK uses but does not expose. A label's ASCII comes first. Each other character
 * follows, in rising order, as the distance from the insertion before it, in a base 36 whose digits show where a number
 * ends.
 */
final class Punycode {
    private static final String DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789";
    private static final int BASE = 36;
    private static final int MIN_THRESHOLD = 1;
    private static final int MAX_THRESHOLD = 26;
    private static final int SKEW = 38;
    private static final int FIRST_DAMPING = 700;
    private static final int FIRST_BIAS = 72;
    private static final int FIRST_NON_ASCII = 0x80;

    private Punycode() {}

    /** Encodes the code points of one label, which must be so short that no distance overflows. */
    static String encode(int[] label) {
        StringBuilder out = new StringBuilder();
        Arrays.stream(label).filter(code -> code < FIRST_NON_ASCII).forEach(out::appendCodePoint);
        int ascii = out.length();
        if (ascii > 0) {
            out.append('-');
        }
        int placed = ascii;
        int bias = FIRST_BIAS;
        int distance = 0;
        int passed = FIRST_NON_ASCII;
        int[] others = Arrays.stream(label)
                .filter(code -> code >= FIRST_NON_ASCII)
                .sorted()
                .distinct()
                .toArray();
        for (int wanted : others) {
            distance += (wanted - passed) * (placed + 1);
            for (int code : label) {
                if (code < wanted) {
                    distance++;
                } else if (code == wanted) {
                    appendNumber(out, distance, bias);
                    bias = nextBias(distance / (placed == ascii ? FIRST_DAMPING : 2), placed + 1);
                    placed++;
                    distance = 0;
                }
            }
            distance++;
            passed = wanted + 1;
        }
        return out.toString();
    }

    /** A digit below its threshold is the number's last. */
    private static void appendNumber(StringBuilder out, int number, int bias) {
        int rest = number;
        for (int weight = BASE; ; weight += BASE) {
            int threshold = Math.clamp((long) weight - bias, MIN_THRESHOLD, MAX_THRESHOLD);
            if (rest < threshold) {
                out.append(DIGITS.charAt(rest));
                return;
            }
            out.append(DIGITS.charAt(threshold + (rest - threshold) % (BASE - threshold)));
            rest = (rest - threshold) / (BASE - threshold);
        }
    }

    /** Tunes the thresholds to the size that the next distance is expected to have. */
    private static int nextBias(int dampedDistance, int length) {
        int expected = dampedDistance + dampedDistance / length;
        int bias = 0;
        while (expected > (BASE - MIN_THRESHOLD) * MAX_THRESHOLD / 2) {
            expected /= BASE - MIN_THRESHOLD;
            bias += BASE;
        }
        return bias + (BASE - MIN_THRESHOLD + 1) * expected / (expected + SKEW);
    }
}
