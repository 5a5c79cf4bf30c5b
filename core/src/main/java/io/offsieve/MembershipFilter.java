package io.offsieve;

import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;

/**
 * A set that may wrongly answer "present", at a known rate, and never wrongly answers "absent".
 *
 * <p>Any number of threads may query a filter at once. After {@link #close()}, calls that touch its memory throw
 * {@link IllegalStateException}.
 */
public interface MembershipFilter extends AutoCloseable {
    /** Returns false only if the key is not in the set. {@link Keys} turns other types into a {@code long}. */
    boolean mightContain(long key);

    /** Looks up text, prepared by the filter's {@link KeyRecipe}: by default, as {@link Keys#utf8}. */
    boolean mightContain(String text);

    /**
     * Looks up {@code count} keys from {@code offset} on, overlapping their cache misses.
     *
     * @param hits receives, in order, the indexes into {@code keys} of the possible members; it needs room for
     *     {@code count} of them, and entries past the result may be overwritten
     * @return the number of possible members
     */
    int select(long[] keys, int offset, int count, int[] hits);

    /**
     * Looks up texts, each prepared as by {@link #mightContain(String)}; see {@link #select(long[], int, int, int[])}.
     * For keys of any other type, put their digests from {@link Keys} into a {@code long[]}.
     */
    int select(String[] texts, int offset, int count, int[] hits);

    /** Returns what the filter's header says, without reading its table. */
    FilterInfo info();

    /** Scans the table, in time proportional to its size. */
    FilterStats computeStats();

    /**
     * Writes a sealed snapshot, which holds every key acknowledged before this call began. Writers may keep
     * writing. The stream is left open.
     *
     * @return the number of bytes written
     */
    long writeTo(OutputStream out);

    /** Writes a sealed snapshot to a blocking channel; see {@link #writeTo(OutputStream)}. */
    default long writeTo(WritableByteChannel out) {
        return writeTo(Channels.newOutputStream(out));
    }

    /** Brings every page in now, so that later calls take no page fault while the pages stay resident. */
    void preTouch();

    /**
     * Releases what the library opened, never a buffer or segment of the caller's. A writable file is forced to
     * disk first. Closing twice is harmless.
     */
    @Override
    void close();
}
