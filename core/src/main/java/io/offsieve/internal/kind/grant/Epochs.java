package io.offsieve.internal.kind.grant;

/** Arithmetic on epoch numbers, which wrap. Two can be compared while they are less than half of the range apart. */
final class Epochs {
    static final int BITS = 19;
    static final int MASK = (1 << BITS) - 1;

    private Epochs() {}

    /** How many epochs the first is after the second; negative if it is before. */
    static int since(int epoch, int earlier) {
        return (epoch - earlier) << (Integer.SIZE - BITS) >> (Integer.SIZE - BITS);
    }

    static int plus(int epoch, int steps) {
        return (epoch + steps) & MASK;
    }

    static int earlier(int one, int other) {
        return since(one, other) < 0 ? one : other;
    }
}
