package io.offsieve.internal.key;

/** UTF-8 at the start of an array. The thread's own one is reused, so it lasts until that thread's next key. */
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
