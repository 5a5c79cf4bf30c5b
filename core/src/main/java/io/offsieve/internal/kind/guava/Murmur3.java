package io.offsieve.internal.kind.guava;

import io.offsieve.internal.key.Utf8Buffer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Appleby's MurmurHash3, x64 128, with seed 0. hash4j has it too, but returns its two halves in a new object. Here each
 * thread reuses one instance, whose result lasts until that thread's next key.
 */
final class Murmur3 {
    private static final ThreadLocal<Murmur3> INSTANCES = ThreadLocal.withInitial(Murmur3::new);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int BLOCK = 16;
    private static final long C1 = 0x87c37b91114253d5L;
    private static final long C2 = 0x4cf5ad432745937fL;

    private final Utf8Buffer buffer = Utf8Buffer.ofThisThread();
    private byte[] unabsorbed = new byte[0];
    private long low;
    private long high;

    private Murmur3() {}

    long low() {
        return low;
    }

    long high() {
        return high;
    }

    /** Returns the low half of the hash of up to 8 bytes, which are given as a little-endian number. */
    static long low(long value, int length) {
        long first = (scrambleFirst(value) ^ length) + length;
        return avalanche(first) + avalanche(first + length);
    }

    /** Returns the high half. Where both halves are needed, the JIT computes what they share once. */
    static long high(long value, int length) {
        return low(value, length) + avalanche((scrambleFirst(value) ^ length) + 2L * length);
    }

    static Murmur3 of(byte[] bytes, int length) {
        return begin().whole(bytes, length);
    }

    static Murmur3 ofUtf8(String text) {
        Murmur3 hash = begin();
        return text.length() <= Utf8Buffer.MAX_CHARS
                ? hash.whole(hash.buffer.bytes(), hash.buffer.encode(text))
                : hash.inPieces(text);
    }

    private static Murmur3 begin() {
        Murmur3 hash = INSTANCES.get();
        hash.low = 0;
        hash.high = 0;
        return hash;
    }

    private Murmur3 whole(byte[] bytes, int length) {
        return finish(bytes, absorb(bytes, length), length, length);
    }

    private Murmur3 inPieces(String text) {
        if (unabsorbed.length == 0) {
            unabsorbed = new byte[buffer.bytes().length + BLOCK];
        }
        long total = 0;
        int left = 0;
        for (int from = 0, to; from < text.length(); from = to) {
            to = Utf8Buffer.pieceEnd(text, from);
            int length = buffer.encode(text, from, to);
            System.arraycopy(buffer.bytes(), 0, unabsorbed, left, length);
            int absorbed = absorb(unabsorbed, left + length);
            left += length - absorbed;
            System.arraycopy(unabsorbed, absorbed, unabsorbed, 0, left);
            total += length;
        }
        return finish(unabsorbed, 0, left, total);
    }

    /** Takes in the whole blocks, and returns how many bytes those are. */
    private int absorb(byte[] bytes, int length) {
        long first = low;
        long second = high;
        int end = length & -BLOCK;
        for (int at = 0; at != end; at += BLOCK) {
            first ^= scrambleFirst((long) LONGS.get(bytes, at));
            first = (Long.rotateLeft(first, 27) + second) * 5 + 0x52dce729;
            second ^= scrambleSecond((long) LONGS.get(bytes, at + Long.BYTES));
            second = (Long.rotateLeft(second, 31) + first) * 5 + 0x38495ab5;
        }
        low = first;
        high = second;
        return end;
    }

    /** Takes in the last bytes, which are less than a block. */
    private Murmur3 finish(byte[] bytes, int from, int to, long total) {
        int middle = from + Math.min(to - from, Long.BYTES);
        long second = high ^ scrambleSecond(number(bytes, middle, to)) ^ total;
        long first = (low ^ scrambleFirst(number(bytes, from, middle)) ^ total) + second;
        second = avalanche(second + first);
        low = avalanche(first) + second;
        high = low + second;
        return this;
    }

    /** Reads up to 8 bytes as a little-endian number. */
    private static long number(byte[] bytes, int from, int to) {
        if (to >= Long.BYTES && to > from) {
            return (long) LONGS.get(bytes, to - Long.BYTES) >>> (Long.SIZE - Byte.SIZE * (to - from));
        }
        long value = 0;
        for (int at = to - 1; at >= from; at--) {
            value = value << Byte.SIZE | Byte.toUnsignedLong(bytes[at]);
        }
        return value;
    }

    private static long scrambleFirst(long value) {
        return Long.rotateLeft(value * C1, 31) * C2;
    }

    private static long scrambleSecond(long value) {
        return Long.rotateLeft(value * C2, 33) * C1;
    }

    private static long avalanche(long value) {
        long x = (value ^ (value >>> 33)) * 0xff51afd7ed558ccdL;
        x = (x ^ (x >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return x ^ (x >>> 33);
    }
}
