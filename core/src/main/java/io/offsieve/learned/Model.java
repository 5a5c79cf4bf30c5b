package io.offsieve.learned;

/**
 * Scores text by the sum of one signed byte per hashed 2-, 3- and 4-gram. It uses integers only, so every machine
 * agrees. Part of the file format.
 */
public final class Model {
    /** Scores fall into this many bands, each half a unit of log-odds wide. */
    public static final int BANDS = 64;

    /** Weights are log-odds times this. */
    public static final int SCALE = 16;

    /** Only a key's first bytes are read, which bounds a look-up's time. */
    public static final int MAX_BYTES = 128;

    public static final int GRAMS = 3;

    private final byte[] weights;
    private final int shift;

    /** Takes a power of two of weights. */
    public Model(byte[] weights) {
        this.weights = weights;
        this.shift = Integer.numberOfLeadingZeros(weights.length) + 1;
    }

    /** Shifts the byte at an index into the last four; a zero byte stands before the start and after the end. */
    public static int slide(int window, byte[] text, int offset, int length, int index) {
        return window << 8 | (index < length ? text[offset + index] & 0xFF : 0);
    }

    public static int feature(int window, int gram, int shift) {
        return (((window & (-1 >>> (16 - 8 * gram))) + gram) * (0x9E3779B1 + gram * 0x3C6EF372)) >>> shift;
    }

    public int band(byte[] text, int offset, int fullLength) {
        int length = Math.min(fullLength, MAX_BYTES);
        int score = 0;
        int window = 0;
        for (int i = 0; i <= length; i++) {
            window = slide(window, text, offset, length, i);
            score += weights[feature(window, 0, shift)]
                    + weights[feature(window, 1, shift)]
                    + weights[feature(window, 2, shift)];
        }
        return Math.clamp((score >> 3) + BANDS / 2, 0, BANDS - 1);
    }
}
