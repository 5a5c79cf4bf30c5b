package io.offsieve.cli.input;

import io.offsieve.cli.output.Terminal;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Entries of the input on their way to a filter. The arrays are reused. */
public final class Batch {
    public static final int CAPACITY = 4096;

    /** The longest line, or row, in bytes. */
    static final int MAX_LINE = 1 << 20;

    /** Entry i is the UTF-8 from {@code starts[i]} to {@code ends[i]}. */
    public byte[] text = new byte[0];

    public final int[] starts = new int[CAPACITY];
    final int[] ends = new int[CAPACITY];
    final long[] lines = new long[CAPACITY];
    public final long[] keys = new long[CAPACITY];

    /** Room for a filter's answer. */
    public final int[] hits = new int[CAPACITY];

    public int count;

    /** Gives the whole row of an entry that is one cell. */
    @Nullable
    IntFunction<byte[]> rows;

    private byte[] output = new byte[0];

    void add(int start, int end, long line) {
        starts[count] = start;
        ends[count] = end;
        lines[count++] = line;
    }

    public int length(int entry) {
        return ends[entry] - starts[entry];
    }

    /** Turns the first {@code found} hits into the other entries, and returns their number. */
    public int invertHits(int found) {
        int[] chosen = Arrays.copyOf(hits, found);
        int others = 0;
        for (int entry = 0, next = 0; entry < count; entry++) {
            if (next < found && chosen[next] == entry) {
                next++;
            } else {
                hits[others++] = entry;
            }
        }
        return others;
    }

    /** Prints the lines of the first {@code found} hits, in one write. */
    public void printHits(int found, Terminal terminal) {
        int size = 0;
        for (int i = 0; i < found; i++) {
            if (rows == null) {
                size = append(size, text, starts[hits[i]], length(hits[i]));
            } else {
                byte[] row = rows.apply(hits[i]);
                size = append(size, row, 0, row.length);
            }
        }
        terminal.write(output, size);
    }

    private int append(int size, byte[] source, int offset, int length) {
        if (size + length >= output.length) {
            output = Arrays.copyOf(output, 2 * (size + length + 1));
        }
        System.arraycopy(source, offset, output, size, length);
        output[size + length] = '\n';
        return size + length + 1;
    }
}
