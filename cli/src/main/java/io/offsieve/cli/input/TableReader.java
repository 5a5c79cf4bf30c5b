package io.offsieve.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes one column of a delimited file. Rows with nothing in that column are passed over. */
final class TableReader {
    private final TableShape shape;
    private final boolean spacesCount;
    private final Batch batch;
    private final Runnable flush;
    private final List<List<String>> rows = new ArrayList<>();
    private int size;
    private long line;
    private boolean sawRow;
    private boolean sawColumn;

    TableReader(TableShape shape, boolean spacesCount, Batch batch, Runnable flush) {
        this.spacesCount = spacesCount;
        this.shape = shape;
        this.batch = batch;
        this.flush = flush;
        batch.rows = this::row;
    }

    void readAll(InputStream in) throws IOException {
        // The parser asks for more only when it has no whole row left, which is the time to pass rows on.
        InputStream flushing = new FilterInputStream(in) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                flush();
                return super.read(target, offset, length);
            }
        };
        BufferedReader text = new BufferedReader(new InputStreamReader(flushing, UTF_8), 1 << 16);
        for (; line < shape.skippedLines(); line++) {
            text.readLine();
        }
        try {
            for (CsvRecord record : shape.reader().ofCsvRecord(text)) {
                line = shape.skippedLines() + record.getStartingLineNumber();
                take(record.getFields());
            }
        } catch (CsvParseException e) {
            throw e.getCause() instanceof RuntimeException cause && !(cause instanceof CsvParseException)
                    ? cause
                    : new BadLine(line + 1, "a quote is never closed, or the row is longer than the limit of 1 MiB");
        }
        flush();
        if (sawRow && !sawColumn) {
            throw new IllegalArgumentException("no row has a column " + (shape.column() + 1));
        }
    }

    private void take(List<String> cells) {
        for (int extra = shape.headerCells(); extra > 0 && extra < cells.size(); extra++) {
            if (!cells.get(extra).isBlank()) {
                throw new BadLine(line, "more cells than the header has; is a separator not quoted?");
            }
        }
        sawRow |= !cells.getFirst().isBlank();
        sawColumn |= shape.column() < cells.size();
        String cell = shape.column() < cells.size() ? cells.get(shape.column()) : "";
        if (cell.indexOf('\uFFFD') >= 0 || cell.indexOf(0) >= 0) {
            throw BadLine.notText(line);
        }
        if (cell.isBlank()) {
            return;
        }
        if (spacesCount && cell.strip().length() < cell.length()) {
            throw new BadLine(
                    line,
                    "the cell has spaces around it, which this filter takes as part of the key; remove them, or make the filter with --tidy");
        }
        byte[] key = (cell.charAt(0) == '\uFEFF' ? cell.substring(1) : cell).getBytes(UTF_8);
        if (size + key.length > batch.text.length) {
            batch.text = Arrays.copyOf(batch.text, 2 * (size + key.length));
        }
        System.arraycopy(key, 0, batch.text, size, key.length);
        batch.add(size, size + key.length, line);
        size += key.length;
        rows.add(cells);
        if (batch.count == Batch.CAPACITY) {
            flush();
        }
    }

    private void flush() {
        flush.run();
        rows.clear();
        size = 0;
    }

    private byte[] row(int entry) {
        StringWriter text = new StringWriter();
        CsvWriter.builder()
                .fieldSeparator(shape.separator())
                .bufferSize(0)
                .build(text)
                .writeRecord(rows.get(entry));
        return text.getBuffer()
                .substring(0, text.getBuffer().length() - "\r\n".length())
                .getBytes(UTF_8);
    }
}
