package io.offsieve.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Splits UTF-8 into lines where they lie in the read buffer. LF, CRLF and CR end a line; blank lines and byte-order
 * marks are dropped. What one read brings is passed on before the next, so a slow pipe is served line by line.
 */
final class LineReader {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long TOPS = ONES << 7;
    private static final int READ = 1 << 16;

    private final InputStream in;
    private final Batch batch;
    private final Runnable flush;
    private final byte[] buffer = new byte[Batch.MAX_LINE + READ + 2 * Long.BYTES];
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final ByteBuffer undecoded = ByteBuffer.wrap(buffer);
    private final CharBuffer decoded = CharBuffer.allocate(1024);
    private long line = 1;
    private boolean afterReturn;
    /** Where the line that is being read starts. */
    private int start;
    /** Whether that line may hold a byte outside ASCII. */
    private boolean wide;

    LineReader(InputStream in, Batch batch, Runnable flush) {
        this.in = in;
        this.batch = batch;
        this.flush = flush;
        batch.text = buffer;
        batch.rows = null;
    }

    void readAll() throws IOException {
        int end = 0;
        for (int read; (read = in.read(buffer, end, READ)) >= 0; ) {
            split(end, end + read);
            flush.run();
            end += read - start;
            if (end > Batch.MAX_LINE) {
                throw BadLine.tooLong(line);
            }
            System.arraycopy(buffer, start, buffer, 0, end);
            start = 0;
        }
        endLine(end);
        flush.run();
    }

    private void split(int from, int to) {
        LONGS.set(buffer, to, ONES * ' ');
        for (int at = from; at < to; at += Long.BYTES) {
            long word = (long) LONGS.get(buffer, at);
            boolean wideWord = (word & TOPS) != 0;
            wide |= wideWord;
            // Marks exactly the bytes up to CR.
            for (long marks = ~(((word & ~TOPS) + ONES * (0x7F - '\r')) | word) & TOPS;
                    marks != 0;
                    marks &= marks - 1) {
                control(at + (Long.numberOfTrailingZeros(marks) >>> 3));
                wide |= wideWord;
            }
        }
    }

    private void control(int at) {
        byte character = buffer[at];
        if (character == '\n' && afterReturn && at == start) {
            afterReturn = false;
            start++;
        } else if (character == '\n' || character == '\r') {
            endLine(at);
            afterReturn = character == '\r';
        } else if (character == 0) {
            throw BadLine.notText(line);
        }
    }

    private void endLine(int end) {
        int from = wide ? checkedStart(end) : start;
        if (end - from > Batch.MAX_LINE) {
            throw BadLine.tooLong(line);
        }
        if (buffer[from] > ' ' ? from < end : !isBlank(from, end)) {
            batch.add(from, end, line);
            if (batch.count == Batch.CAPACITY) {
                flush.run();
            }
        }
        line++;
        start = end + 1;
        wide = false;
    }

    /** Bytes of another encoding would make keys that no query could match. */
    private int checkedStart(int end) {
        undecoded.limit(end).position(start);
        while (undecoded.hasRemaining()) {
            if (decoder.reset().decode(undecoded, decoded.clear(), true).isError()) {
                throw BadLine.notText(line);
            }
        }
        // Files that were joined have a mark at the start of each.
        boolean marked = end - start >= 3 && ((long) LONGS.get(buffer, start) & 0xFFFFFF) == 0xBFBBEF;
        return marked ? start + 3 : start;
    }

    private boolean isBlank(int from, int end) {
        for (int at = from; at < end; at++) {
            if (buffer[at] != ' ' && buffer[at] != '\t') {
                return false;
            }
        }
        return true;
    }
}
