package io.offsieve.internal.format;

import io.offsieve.FilterFileException;
import io.offsieve.internal.platform.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Reads one sealed filter from a stream, and not a byte more.
 *
 * <p>A header's claim is not enough to get memory: an eighth of the body must have arrived before the whole is
 * allocated, so a short stream that claims a terabyte costs nothing.
 */
public final class SealedStream implements AutoCloseable {
    private static final String NAME = "the stream";
    private static final int PROOF_DIVISOR = 8;

    private final InputStream in;
    private final CRC32C crc = new CRC32C();
    private final byte[] chunk = new byte[Seal.CHUNK];
    private final Arena spool = Arena.ofConfined();
    private long position;
    private long needed;

    public SealedStream(InputStream in) {
        this.in = in;
    }

    /**
     * Reads the header and the start of the body. The rest is read and checked when the returned content is written.
     */
    public InitialContent content(long maxBytes, Geometry.Reader reader) {
        Header header = readHeader(reader);
        needed = header.totalBytes();
        if (!header.sealed()) {
            throw new FilterFileException(NAME + " holds a filter that is not sealed; write it with writeTo");
        }
        if (needed > maxBytes) {
            throw new FilterFileException(NAME + " holds a filter of " + needed + " bytes; the limit is " + maxBytes);
        }
        List<MemorySegment> early = new ArrayList<>();
        for (long left = header.bodyBytes() / PROOF_DIVISOR; left >= Seal.CHUNK; left -= Seal.CHUNK) {
            early.add(readInto(spool.allocate(Seal.CHUNK)));
        }
        return InitialContent.startingWith(header.thawed(), early, rest -> {
            readInto(rest);
            byte[] computed = Seal.trailer(crc);
            byte[] stored = new byte[Header.TRAILER_BYTES];
            readInto(MemorySegment.ofArray(stored));
            Seal.requireMatch(stored, computed, NAME);
        });
    }

    private Header readHeader(Geometry.Reader reader) {
        byte[] start = new byte[Header.FIXED_BYTES];
        int length = Header.length(Arrays.copyOf(start, read(start, start.length)), NAME);
        byte[] bytes = Arrays.copyOf(start, length);
        needed = length;
        readInto(MemorySegment.ofArray(bytes).asSlice(start.length));
        return Header.decode(bytes, NAME, reader);
    }

    private MemorySegment readInto(MemorySegment target) {
        for (long at = 0; at < target.byteSize(); at += Seal.CHUNK) {
            int length = (int) Math.min(Seal.CHUNK, target.byteSize() - at);
            if (read(chunk, length) < length) {
                Header.requireBytes(NAME, position, needed);
            }
            MemorySegment.copy(chunk, 0, target, ValueLayout.JAVA_BYTE, at, length);
        }
        return target;
    }

    private int read(byte[] target, int length) {
        try {
            int count = in.readNBytes(target, 0, length);
            crc.update(target, 0, count);
            position += count;
            return count;
        } catch (IOException e) {
            throw new FilterFileException("cannot read " + NAME + ": " + Failures.reason(e), e);
        }
    }

    @Override
    public void close() {
        spool.close();
    }
}
