package io.offsieve;

import io.offsieve.internal.key.PreparedText;
import io.offsieve.internal.key.Utf8Buffer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * Digests under a secret, for keys that an outsider chooses: without the secret, nobody can craft false positives
 * or collisions. The function is SipHash-2-4 (Aumasson and Bernstein, 2012). Filters never store the secret.
 * Instances are thread-safe.
 */
public final class KeyedDigest {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final long secretLow;
    private final long secretHigh;

    private KeyedDigest(byte[] secret) {
        if (secret.length != 16) {
            throw new IllegalArgumentException("secret must be 16 bytes, but is " + secret.length);
        }
        secretLow = (long) LONGS.get(secret, 0);
        secretHigh = (long) LONGS.get(secret, 8);
    }

    /**
     * Takes 16 random bytes, which every writer and reader of a filter must share.
     *
     * @param secret the 16 bytes
     * @return the digest
     */
    public static KeyedDigest withSecret(byte[] secret) {
        return new KeyedDigest(secret);
    }

    /**
     * Digests a number, as its 8 little-endian bytes.
     *
     * @param key the number
     * @return the digest
     */
    public long of(long key) {
        byte[] bytes = Utf8Buffer.ofThisThread().bytes();
        LONGS.set(bytes, 0, key);
        return of(bytes, 0, Long.BYTES);
    }

    /**
     * Digests text, as its UTF-8 bytes. Only text of over 768 characters allocates.
     *
     * @param text the text
     * @return the digest
     */
    public long utf8(String text) {
        PreparedText utf8 = Utf8Buffer.utf8(text);
        return of(utf8.bytes(), 0, utf8.length());
    }

    /**
     * Digests part of an array.
     *
     * @param bytes holds the key
     * @param offset where the key's bytes start
     * @param length how many bytes the key has
     * @return the digest
     */
    public long of(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        long v0 = secretLow ^ 0x736f6d6570736575L;
        long v1 = secretHigh ^ 0x646f72616e646f6dL;
        long v2 = secretLow ^ 0x6c7967656e657261L;
        long v3 = secretHigh ^ 0x7465646279746573L;
        int words = length / Long.BYTES + 1;
        // The turn after the last word is the finalisation.
        for (int turn = 0; turn <= words; turn++) {
            boolean finishing = turn == words;
            long word = finishing ? 0 : word(bytes, offset, length, turn * Long.BYTES);
            v3 ^= word;
            v2 ^= finishing ? 0xFF : 0;
            for (int round = finishing ? 4 : 2; round > 0; round--) {
                v0 += v1;
                v2 += v3;
                v1 = Long.rotateLeft(v1, 13) ^ v0;
                v3 = Long.rotateLeft(v3, 16) ^ v2;
                v0 = Long.rotateLeft(v0, 32) + v3;
                v2 += v1;
                v1 = Long.rotateLeft(v1, 17) ^ v2;
                v3 = Long.rotateLeft(v3, 21) ^ v0;
                v2 = Long.rotateLeft(v2, 32);
            }
            v0 ^= word;
        }
        return v0 ^ v1 ^ v2 ^ v3;
    }

    private static long word(byte[] bytes, int offset, int length, int at) {
        if (length - at >= Long.BYTES) {
            return (long) LONGS.get(bytes, offset + at);
        }
        long word = (long) length << 56;
        for (int i = at; i < length; i++) {
            word |= (bytes[offset + i] & 0xFFL) << (8 * (i - at));
        }
        return word;
    }
}
