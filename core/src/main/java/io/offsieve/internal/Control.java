package io.offsieve.internal;

/** Offsets of the mutable words in a header. They are all zero in a sealed filter. */
public final class Control {
    /** Tickets handed to writers, times two, plus one while writes may not have reached the disk. */
    public static final long WRITERS = 128;

    /** Identifies the boot in which a writer last opened the file. */
    public static final long BOOT = 136;

    /** The id of one writer that has the file open, or 0. */
    public static final long WITNESS = 144;

    /** For kinds whose writers take turns: the id of the one whose turn it is, or 0. */
    public static final long TURN = 152;

    /** Non-zero, and changing, while a snapshot asks writers not to move keys. */
    public static final long PAUSE = 160;

    /** In {@link #TURN}: the holder closed its filter in mid-turn. */
    public static final long ABANDONED = -1;

    private Control() {}
}
