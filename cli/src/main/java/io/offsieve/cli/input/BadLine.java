package io.offsieve.cli.input;

import org.jspecify.annotations.Nullable;

/** A line that cannot be taken. All before it have been. */
final class BadLine extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadLine(long line, @Nullable String problem) {
        super("line " + line + ": " + problem);
    }

    static BadLine tooLong(long line) {
        return new BadLine(line, "longer than the limit of 1 MiB");
    }

    static BadLine notText(long line) {
        return new BadLine(line, "not UTF-8 text; name the file's encoding, such as by --encoding windows-1252");
    }
}
