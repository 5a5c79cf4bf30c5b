package io.offsieve;

import io.offsieve.internal.format.Metadata;
import io.offsieve.internal.key.KeyParser;
import java.io.Serializable;
import java.util.Locale;
import java.util.Objects;

/**
 * How text becomes a key. A filter stores its recipe and applies it to every {@code String} it is given, so that
 * queries are prepared as the list was.
 *
 * @param form what the text is
 * @param lowerCase whether text is put in lower case first, by the root locale's rules
 * @param tidy whether white space around the text is dropped first, and its accents are composed (Unicode NFC)
 * @param column the column of a delimited file that held the keys, by name or by number from 1; empty for whole
 *     lines. It guides readers of files, and has no effect on {@link #key}
 */
public record KeyRecipe(Form form, boolean lowerCase, boolean tidy, String column) implements Serializable {
    /** Text, exactly as given. */
    public static final KeyRecipe TEXT = of(Form.TEXT);

    /** What a piece of text stands for. */
    public enum Form {
        /** Its UTF-8 bytes. */
        TEXT,
        /** A whole number of up to 64 bits: {@code "42"} is the key {@code 42L}. */
        NUMBER,
        /** A digest in hex, in either case, with an optional {@code :count} suffix. */
        HEX,
        /** Lists hold SHA-1 digests in hex; a query is plain text, and is hashed. */
        SHA1,
        /** Lists hold SHA-256 digests in hex; a query is plain text, and is hashed. */
        SHA256;

        /** Returns the name in lower case, as the command line spells it. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Checks the parts. */
    public KeyRecipe {
        Objects.requireNonNull(form, "form");
        Metadata.requireOneLine("column", column);
    }

    /**
     * {@return the recipe for whole lines of one form}
     *
     * @param form what the text is
     */
    public static KeyRecipe of(Form form) {
        return new KeyRecipe(form, false, false, "");
    }

    /** {@return this recipe, with letter case ignored} */
    public KeyRecipe lowerCased() {
        return new KeyRecipe(form, true, tidy, column);
    }

    /** {@return this recipe, ignoring white space around the text and the way its accents are encoded} */
    public KeyRecipe tidied() {
        return new KeyRecipe(form, lowerCase, true, column);
    }

    /** {@return whether text is changed before it becomes a key} */
    public boolean changesText() {
        return lowerCase || tidy;
    }

    /**
     * {@return the key of a query}
     *
     * @param text the text
     * @throws IllegalArgumentException if the text is not of this recipe's form
     */
    public long key(String text) {
        return form == Form.TEXT && !changesText() ? Keys.utf8(text) : KeyParser.key(this, text);
    }

    /**
     * {@return the key of a query given as UTF-8; see {@link #key(String)}}
     *
     * @param utf8 holds the text
     * @param offset the index of its first byte
     * @param length its length in bytes
     */
    public long key(byte[] utf8, int offset, int length) {
        return form == Form.TEXT && !changesText()
                ? Keys.of(utf8, offset, length)
                : KeyParser.key(this, utf8, offset, length);
    }

    /**
     * {@return the key of a list's entry} It differs from {@link #key} where lists hold digests of the queries.
     *
     * @param utf8 holds the text
     * @param offset the index of its first byte
     * @param length its length in bytes
     */
    public long listedKey(byte[] utf8, int offset, int length) {
        return form == Form.SHA1 || form == Form.SHA256
                ? KeyParser.hexKey(form, utf8, offset, length)
                : key(utf8, offset, length);
    }

    /** Returns the recipe as a file stores it, such as {@code text lower-case column=url}. */
    @Override
    public String toString() {
        return form
                + (lowerCase ? " lower-case" : "")
                + (tidy ? " tidy" : "")
                + (column.isEmpty() ? "" : " column=" + column);
    }
}
