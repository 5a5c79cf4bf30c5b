package io.offsieve.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hasher64;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/** A thread's own space for encoding text without allocating. Its content lasts until the thread's next use. */
public final class Utf8Buffer {
    /** The longest text that fits at once. */
    public static final int MAX_CHARS = 768;

    private static final ThreadLocal<Utf8Buffer> BUFFERS = ThreadLocal.withInitial(Utf8Buffer::new);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    // Only a hint, so a race on it is harmless.
    private static boolean sawWideText;

    private final byte[] bytes = new byte[3 * MAX_CHARS];
    private final PreparedText own = new PreparedText(bytes);
    private final CharBuffer source = CharBuffer.allocate(MAX_CHARS);
    private final ByteBuffer target = ByteBuffer.wrap(bytes);
    // Replacing makes a lone surrogate '?', as String.getBytes does.
    private final CharsetEncoder encoder = UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE);
    private final Utf8Reader reader = new Utf8Reader(this);
    private @Nullable HashStream64 stream;

    private Utf8Buffer() {}

    public static Utf8Buffer ofThisThread() {
        return BUFFERS.get();
    }

    public byte[] bytes() {
        return bytes;
    }

    public Utf8Reader reader() {
        return reader;
    }

    PreparedText own() {
        return own;
    }

    /** Encodes text of any length; only that of over {@link #MAX_CHARS} characters allocates. */
    public static PreparedText utf8(String text) {
        Utf8Buffer buffer = ofThisThread();
        return text.length() <= MAX_CHARS
                ? buffer.own.cutTo(buffer.encode(text))
                : new PreparedText(text.getBytes(UTF_8));
    }

    /** Encodes text of at most {@link #MAX_CHARS} characters, and returns its length in bytes. */
    @SuppressWarnings("deprecation") // the one JDK call that copies a string's own bytes without allocating
    public int encode(String text) {
        int length = text.length();
        if (!sawWideText && isLatin1(text)) {
            text.getBytes(0, length, bytes, 0);
            if (isAscii(bytes, 0, length)) {
                return length;
            }
        }
        return encode(text, 0, length);
    }

    /** Digests text of any length. Every call must pass the same hasher. */
    public long digestInPieces(String text, Hasher64 hasher) {
        if (stream == null) {
            stream = hasher.hashStream();
        }
        stream.reset();
        for (int from = 0, to; from < text.length(); from = to) {
            to = pieceEnd(text, from);
            stream.putBytes(bytes, 0, encode(text, from, to));
        }
        return stream.getAsLong();
    }

    /** Returns where the next piece that fits the buffer ends. A piece never splits a surrogate pair. */
    public static int pieceEnd(String text, int from) {
        int to = from + Math.min(MAX_CHARS, text.length() - from);
        return to < text.length() && Character.isHighSurrogate(text.charAt(to - 1)) ? to - 1 : to;
    }

    public static boolean isAscii(byte[] text, int offset, int length) {
        long seen = 0;
        if (length < Long.BYTES) {
            for (int i = 0; i < length; i++) {
                seen |= text[offset + i];
            }
        } else {
            int last = offset + length - Long.BYTES;
            seen = (long) LONGS.get(text, offset) | (long) LONGS.get(text, last);
            for (int i = offset + Long.BYTES; i < last; i += Long.BYTES) {
                seen |= (long) LONGS.get(text, i);
            }
        }
        return (seen & 0x8080808080808080L) == 0;
    }

    /**
     * Returns whether no character is above 0xFF. As long as the JIT has seen only compact strings here, it knows the
     * answer and drops the loop. It uses codePointBefore because the JIT's profile of charAt is shared with the rest of
     * the program, which will have seen other strings. Once our own keys include such text, the encoder is faster than
     * this loop, so it is no longer called (benchmarks "text" and "mixed").
     */
    private static boolean isLatin1(String text) {
        for (int end = text.length(); end > 0; end--) {
            if (text.codePointBefore(end) > 0xFF) {
                sawWideText = true;
                return false;
            }
        }
        return true;
    }

    /** Encodes a range of at most {@link #MAX_CHARS} characters, and returns its length in bytes. */
    public int encode(String text, int from, int to) {
        text.getChars(from, to, source.array(), 0);
        encoder.encode(source.clear().limit(to - from), target.clear(), true);
        return target.position();
    }
}
