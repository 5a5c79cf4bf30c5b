package io.offsieve.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.cli.output.Terminal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Prints rows with the bytes that they had in the input, and a table's header above the first of them. */
final class RowPrinter {
    private static final byte[] NONE = {};

    private final Terminal terminal;
    private Charset encoding = UTF_8;
    private byte[] mark = NONE;
    private byte[] header = NONE;
    private String printedHeader = "";
    private boolean printedAny;
    private byte[] pending = new byte[1 << 16];
    private int size;

    RowPrinter(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Says that the rows from now on are those of another input. */
    void startInput(Text text) {
        // The encoder of plain UTF-16 would write a mark before every batch.
        Charset source = text.source().equals(StandardCharsets.UTF_16) ? StandardCharsets.UTF_16BE : text.source();
        encoding = source.canEncode() ? source : UTF_8;
        mark = text.mark();
        header = NONE;
    }

    void setHeader(byte[] row) {
        header = row;
    }

    void append(byte[] rows, int start, int end) {
        if (header.length > 0 || !printedAny) {
            startPrinting();
        }
        copy(rows, start, end);
    }

    private void startPrinting() {
        // A spreadsheet needs the mark of a table to know its encoding, but in a list it would spoil the first key.
        if (!printedAny && (header.length > 0 || !encoding.equals(UTF_8))) {
            terminal.write(mark, mark.length);
        }
        printedAny = true;
        String names = new String(header, UTF_8).stripTrailing();
        if (header.length > 0 && !names.equals(printedHeader)) {
            printedHeader = names;
            copy(header, 0, header.length);
        }
        header = NONE;
    }

    private void copy(byte[] row, int start, int end) {
        if (size + end - start >= pending.length) {
            pending = Arrays.copyOf(pending, 2 * (size + end - start));
        }
        System.arraycopy(row, start, pending, size, end - start);
        size += end - start;
        if (row[end - 1] != '\n' && row[end - 1] != '\r') {
            pending[size++] = '\n';
        }
    }

    void flush() {
        int length = size;
        size = 0;
        if (length > 0 && encoding.equals(UTF_8)) {
            terminal.write(pending, length);
        } else if (length > 0) {
            byte[] encoded = new String(pending, 0, length, UTF_8).getBytes(encoding);
            terminal.write(encoded, encoded.length);
        }
    }
}
