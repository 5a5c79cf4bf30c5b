package io.offsieve.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.FilterFullException;
import io.offsieve.KeyRecipe;
import io.offsieve.cli.output.Progress;
import io.offsieve.cli.output.Terminal;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** The one path by which every command turns files into batches of keys. */
public final class KeyInput {
    private static final int BUFFER = 1 << 16;
    private static final int SHAPE_LINES = 100;
    private static final Pattern TABLE_NAME = Pattern.compile("(?i).*\\.[ct]sv(\\.gz)?");

    private final Terminal terminal;
    private final List<String> files;
    private final long size;
    private final InputOptions options;
    private final KeyRecipe recipe;
    private final Batch batch = new Batch();
    private boolean queries;
    private boolean printsLines;
    private boolean watchesSpaces;
    private int digestDigits;
    private long total;

    public KeyInput(Terminal terminal, List<String> files, InputOptions options, KeyRecipe recipe) {
        this.files = files;
        this.size = size(files);
        this.terminal = terminal;
        this.options = options;
        this.recipe = recipe;
        this.watchesSpaces = spacesCount(recipe);
    }

    private static boolean spacesCount(KeyRecipe recipe) {
        return recipe.form() == KeyRecipe.Form.TEXT && !recipe.tidy();
    }

    /** Says whether the input holds queries, which a recipe may prepare otherwise than a list's entries. */
    public KeyInput ofQueries(boolean value) {
        queries = value;
        return this;
    }

    public KeyInput printingLines(boolean value) {
        printsLines = value;
        return this;
    }

    /** Returns the number of keys. */
    public long read(Consumer<Batch> sink) {

        try (Progress progress = new Progress(terminal, printsLines, "reading", size)) {
            for (String file : files) {
                String name = file.equals("-") ? "stdin" : file;
                try (InputStream in = open(file, progress)) {
                    read(file, in, sink);
                } catch (BadLine | IllegalArgumentException e) {
                    throw new IllegalArgumentException(name + (e instanceof BadLine ? ", " : ": ") + e.getMessage(), e);
                } catch (CharacterCodingException e) {
                    throw new IllegalArgumentException(
                            name + " is not valid text in its encoding; name the right one with --encoding", e);
                } catch (IOException e) {
                    throw new UncheckedIOException(
                            "cannot read " + name + ": " + Objects.toString(e.getMessage(), "it is cut short"), e);
                }
            }
        }
        return total;
    }

    /** Also refuses a missing file before any other has changed the filter. */
    private static long size(List<String> files) {
        long size = 0;
        boolean known = true;
        for (String name : files) {
            File file = new File(name);
            if (!name.equals("-") && (!file.canRead() || file.isDirectory())) {
                throw new IllegalArgumentException("cannot read " + name + ": "
                        + (file.isDirectory()
                                ? "it is a directory"
                                : file.exists() ? "permission denied" : "no such file"));
            }
            known &= file.isFile();
            size += file.length();
        }
        return known ? size : Progress.UNKNOWN;
    }

    private InputStream open(String file, Progress progress) throws IOException {
        InputStream in = new FilterInputStream(file.equals("-") ? terminal.in() : new FileInputStream(file)) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = super.read(target, offset, length);
                progress.advance(Math.max(0, count));
                return count;
            }
        };
        if (file.toLowerCase(Locale.ROOT).endsWith(".gz")) {
            in = new GZIPInputStream(in, BUFFER);
        }
        // Looking for these reads two bytes, which any line has. The readers drop UTF-8's longer mark themselves.
        InputStream bytes = new BufferedInputStream(in, BUFFER);
        bytes.mark(2);
        boolean utf16 = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()
                .hasBOM();
        bytes.reset();
        Charset encoding = utf16 ? StandardCharsets.UTF_16 : options.encoding;
        return encoding.equals(UTF_8)
                ? bytes
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(bytes, encoding.newDecoder()))
                        .setCharset(UTF_8)
                        .get();
    }

    private void read(String file, InputStream in, Consumer<Batch> sink) throws IOException {
        Runnable flush = () -> flush(sink);
        String column = options.column.isEmpty() && !options.wholeLines ? recipe.column() : options.column;
        try {
            if (column.isEmpty()
                    && (options.wholeLines || !TABLE_NAME.matcher(file).matches())) {
                new LineReader(in, batch, flush).readAll();
                return;
            }
            byte[] start = start(in);
            int mark = start.length >= 3
                            && ByteOrderMark.UTF_8.matches(
                                    new int[] {start[0] & 0xFF, start[1] & 0xFF, start[2] & 0xFF})
                    ? 3
                    : 0;
            InputStream whole = new SequenceInputStream(new ByteArrayInputStream(start, mark, start.length - mark), in);
            List<String> lines = new String(start, mark, start.length - mark, UTF_8)
                    .lines()
                    .limit(SHAPE_LINES)
                    .toList();
            TableShape shape = shape(column, lines, TABLE_NAME.matcher(file).matches());
            if (shape == null) {
                new LineReader(whole, batch, flush).readAll();
            } else {
                new TableReader(shape, spacesCount(recipe), batch, flush).readAll(whole);
            }
        } catch (BadLine e) {
            flush.run();
            throw e;
        }
    }

    /** Whole lines from the start, as many as arrive together, so that a slow pipe is not waited for. */
    private static byte[] start(InputStream in) throws IOException {
        byte[] start = new byte[BUFFER];
        int size = 0;
        for (int count; size < BUFFER && (count = in.read(start, size, BUFFER - size)) >= 0; ) {
            size += count;
            if (start[size - 1] == '\n' && in.available() == 0) {
                break;
            }
        }
        return Arrays.copyOf(start, size);
    }

    /** Returns null for a plain list, which is what queries to a filter built from a column often are. */
    private @Nullable TableShape shape(String column, List<String> lines, boolean namedAsTable) {
        boolean asked = !options.column.isEmpty();
        if (!column.isEmpty() && !TableShape.isNumber(column)) {
            TableShape shape = TableShape.named(column, lines, options.separator);
            if (shape != null) {
                return shape;
            }
            if (lines.stream().anyMatch(line -> !line.isBlank())
                    && (asked || TableShape.separatorOf(lines) != TableShape.NO_SEPARATOR)) {
                throw new IllegalArgumentException("no header has a column named '" + column
                        + "'; give another --column, or --lines for whole lines");
            }
        } else if (!column.isEmpty()) {
            TableShape shape = TableShape.numbered(Integer.parseInt(column), lines, options.separator, options.header);
            if (asked || shape.separator() != TableShape.NO_SEPARATOR) {
                return shape;
            }
        } else if (TableShape.separatorOf(lines) != TableShape.NO_SEPARATOR) {
            throw new IllegalArgumentException(
                    "it has several columns; choose one with --column, or pass --lines for whole lines");
        }
        return namedAsTable ? TableShape.numbered(1, lines, TableShape.NO_SEPARATOR, options.header) : null;
    }

    private void flush(Consumer<Batch> sink) {
        BadLine bad = null;
        int done = 0;
        try {
            for (; done < batch.count; done++) {
                batch.keys[done] = key(batch.starts[done], batch.length(done));
                if (watchesSpaces && isPadded(batch.starts[done], batch.length(done))) {
                    mentionSpaces(batch.lines[done]);
                }
            }
        } catch (IllegalArgumentException e) {
            bad = new BadLine(batch.lines[done], e.getMessage());
            batch.count = done;
        }
        try {
            total += done;
            sink.accept(batch);
        } catch (FilterFullException e) {
            bad = new BadLine(batch.lines[e.handled()], e.getMessage());
        } finally {
            batch.count = 0;
        }
        if (bad != null) {
            throw bad;
        }
    }

    private boolean isPadded(int start, int length) {
        return length > 0 && (isSpace(batch.text[start]) || isSpace(batch.text[start + length - 1]));
    }

    private static boolean isSpace(byte character) {
        return character == ' ' || character == '\t';
    }

    /** They may be meant, and Java's calls keep them, so they stay; but seldom does anyone see them. */
    private void mentionSpaces(long line) {
        watchesSpaces = false;
        terminal.err()
                .println("offsieve: line " + line + " starts or ends with white space, which counts as part of a key;"
                        + " a filter made with --tidy ignores it");
    }

    private long key(int start, int length) {
        if (recipe.form() == KeyRecipe.Form.HEX) {
            requireUsualDigits(start, length);
        }
        return queries ? recipe.key(batch.text, start, length) : recipe.listedKey(batch.text, start, length);
    }

    /** A digest that was cut short can have another algorithm's length, so compare it with the first. */
    private void requireUsualDigits(int start, int length) {
        int digits = 0;
        for (int at = start; at < start + length && batch.text[at] != ':'; at++) {
            digits += batch.text[at] > ' ' ? 1 : 0;
        }
        digestDigits = digestDigits == 0 ? digits : digestDigits;
        if (digits != digestDigits) {
            throw new IllegalArgumentException(
                    "it has " + digits + " hex digits, and the first digest had " + digestDigits);
        }
    }
}
