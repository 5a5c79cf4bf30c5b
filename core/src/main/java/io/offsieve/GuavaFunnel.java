package io.offsieve;

import java.util.Locale;

/** The way in which a {@link GuavaBloomFilter} turns a key into bytes. Each but the last is one of Guava's {@code Funnels}. */
public enum GuavaFunnel {
    /** {@code longFunnel()}. */
    LONG,
    /** {@code integerFunnel()}. */
    INT,
    /** {@code byteArrayFunnel()}. Text stands for its UTF-8 bytes. */
    BYTES,
    /** {@code stringFunnel(UTF_8)}. */
    UTF8,
    /** {@code stringFunnel(US_ASCII)}. */
    ASCII,
    /** {@code stringFunnel(ISO_8859_1)}. */
    LATIN1,
    /** {@code stringFunnel(UTF_16)}. */
    UTF16,
    /** {@code stringFunnel(UTF_16BE)}. */
    UTF16BE,
    /** {@code stringFunnel(UTF_16LE)}. */
    UTF16LE,
    /** {@code unencodedCharsFunnel()}. */
    CHARS,
    /** Any other funnel. Only a caller that has it can hash a key. */
    CUSTOM;

    /** {@return whether its keys are whole numbers} */
    public boolean takesNumbers() {
        return this == LONG || this == INT;
    }

    /** Returns the name in lower case, as files and the command line spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
