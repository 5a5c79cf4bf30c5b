package io.offsieve.cli.input.format;

/** The characters of a host's name. */
public final class HostNames {
    private static final boolean[] IN_NAME = new boolean[256];

    static {
        for (int code = 0; code < IN_NAME.length; code++) {
            IN_NAME[code] = code >= 0x80 || Character.isLetterOrDigit(code) || "-._".indexOf(code) >= 0;
        }
    }

    private HostNames() {}

    /** Returns the first place, from {@code from} on, whose byte cannot be part of a name in UTF-8. */
    public static int skip(byte[] text, int from, int end) {
        int at = from;
        while (at < end && IN_NAME[text[at] & 0xFF]) {
            at++;
        }
        return at;
    }
}
