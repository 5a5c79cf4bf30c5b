package io.offsieve.internal.key;

import com.dynatrace.hash4j.hashing.ByteAccess;

/**
 * Reads the UTF-8 bytes of a text that is too long for the thread's buffer, by encoding one piece at a time. The
 * offsets that it is asked for must never go down.
 */
public final class Utf8Reader implements ByteAccess<String> {
    private final Utf8Buffer buffer;
    private int nextChar;
    private long pieceStart;
    private long pieceEnd;

    Utf8Reader(Utf8Buffer buffer) {
        this.buffer = buffer;
    }

    /** Prepares to read a text from its start, and returns its length in bytes. */
    public long start(String text) {
        rewind();
        while (nextChar < text.length()) {
            encodeNextPiece(text);
        }
        long length = pieceEnd;
        rewind();
        return length;
    }

    private void rewind() {
        nextChar = 0;
        pieceEnd = 0;
    }

    private void encodeNextPiece(String text) {
        int from = nextChar;
        nextChar = Utf8Buffer.pieceEnd(text, from);
        pieceStart = pieceEnd;
        pieceEnd += buffer.encode(text, from, nextChar);
    }

    @Override
    public byte getByte(String text, long offset) {
        if (offset >= pieceEnd) {
            encodeNextPiece(text);
        }
        return buffer.bytes()[(int) (offset - pieceStart)];
    }

    // The inherited method does not promise to read its bytes in order.
    @Override
    public long getLong(String text, long offset) {
        long word = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            word |= (getByte(text, offset + i) & 0xFFL) << (Byte.SIZE * i);
        }
        return word;
    }
}
