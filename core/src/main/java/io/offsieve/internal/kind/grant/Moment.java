package io.offsieve.internal.kind.grant;

/**
 * Packs what a filter takes the present to be into a word, so that one compare-and-set moves it on.
 *
 * <pre>
 * | time in milliseconds: 43 | trust: 2 | epoch: 19 |
 * </pre>
 */
final class Moment {
    /** The time was reached by small steps, or has been borne out since. */
    static final int TRUSTED = 0;

    /** The time jumped ahead, and no later reading has borne that out yet. */
    static final int AHEAD = 1;

    /** The time jumped ahead and a reading then took it back. Either of the two may have been the wrong one. */
    static final int BACK = 2;

    private static final int TIME_SHIFT = Epochs.BITS + 2;
    static final long MAX_TIME = -1L >>> TIME_SHIFT;

    private Moment() {}

    static long of(long time, int trust, int epoch) {
        return time << TIME_SHIFT | (long) trust << Epochs.BITS | epoch;
    }

    static long time(long moment) {
        return moment >>> TIME_SHIFT;
    }

    static int trust(long moment) {
        return (int) (moment >>> Epochs.BITS) & 3;
    }

    static int epoch(long moment) {
        return (int) moment & Epochs.MASK;
    }
}
