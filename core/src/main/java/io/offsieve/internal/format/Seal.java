package io.offsieve.internal.format;

import io.offsieve.internal.memory.Region;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Writes and checks the sealed form: header, body, and the CRC-32C of both.
 *
 * <p>Bytes pass through a heap chunk. The checksum then covers exactly what was written, even of a table that is
 * changing, and a file that shrinks under its mapping gives an error; the CRC intrinsic would crash the JVM on it.
 */
public final class Seal {
    static final int CHUNK = 1 << 16;

    private Seal() {}

    public static long write(Header header, List<MemorySegment> body, OutputStream out) throws IOException {
        Header sealed = header.sealedWith(size(body));
        CRC32C crc = new CRC32C();
        copy(MemorySegment.ofArray(sealed.encode()), crc, out);
        for (MemorySegment piece : body) {
            copy(piece, crc, out);
        }
        out.write(trailer(crc));
        out.flush();
        return sealed.totalBytes();
    }

    public static long size(List<MemorySegment> pieces) {
        return pieces.stream().mapToLong(MemorySegment::byteSize).sum();
    }

    /** Fills in the trailer of a new filter whose body is complete. */
    public static void finish(Header header, MemorySegment memory) {
        long end = header.totalBytes() - Header.TRAILER_BYTES;
        byte[] trailer = trailer(header.encode(), memory.asSlice(header.bodyOffset(), header.bodyBytes()));
        memory.asSlice(end).copyFrom(MemorySegment.ofArray(trailer));
    }

    static void verify(Region region, Header header) {
        MemorySegment memory = region.slice(0, header.totalBytes());
        byte[] start = memory.asSlice(0, header.bodyOffset()).toArray(ValueLayout.JAVA_BYTE);
        byte[] stored = memory.asSlice(memory.byteSize() - Header.TRAILER_BYTES).toArray(ValueLayout.JAVA_BYTE);
        requireMatch(stored, trailer(start, memory.asSlice(start.length, header.bodyBytes())), region.name());
    }

    static void requireMatch(byte[] stored, byte[] computed, String source) {
        if (!Arrays.equals(stored, computed)) {
            throw Header.damaged(source, "its body checksum does not match");
        }
    }

    static byte[] trailer(CRC32C crc) {
        byte[] trailer = new byte[Header.TRAILER_BYTES];
        Header.view(trailer).putLong(crc.getValue());
        return trailer;
    }

    private static byte[] trailer(byte[] header, MemorySegment body) {
        CRC32C crc = new CRC32C();
        crc.update(header);
        try {
            copy(body, crc, OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return trailer(crc);
    }

    private static void copy(MemorySegment source, CRC32C crc, OutputStream out) throws IOException {
        byte[] chunk = new byte[(int) Math.min(CHUNK, source.byteSize())];
        for (long at = 0; at < source.byteSize(); at += CHUNK) {
            int length = (int) Math.min(CHUNK, source.byteSize() - at);
            MemorySegment.copy(source, ValueLayout.JAVA_BYTE, at, chunk, 0, length);
            crc.update(chunk, 0, length);
            out.write(chunk, 0, length);
        }
    }
}
