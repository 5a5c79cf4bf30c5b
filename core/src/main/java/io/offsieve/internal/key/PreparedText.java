package io.offsieve.internal.key;

/**
 * UTF-8 text at the start of an array. Each thread reuses one instance, whose content lasts only until that thread's
 * next text key.
 */
public final class PreparedText {
    private final byte[] bytes;
    private int length;

    PreparedText(byte[] bytes) {
        this.bytes = bytes;
        this.length = bytes.length;
    }

    PreparedText cutTo(int newLength) {
        length = newLength;
        return this;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }
}
