package io.offsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Locale;

/**
 * A command's three streams.
 *
 * @param terminals which of "out" and "err" are terminals; the launcher can tell, and Java cannot
 */
record Terminal(InputStream in, OutputStream out, PrintStream err, String terminals) {
    /** Whoever read the output has had enough, which is no error. */
    static final class OutputClosed extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    // System.out would swallow a failed write.
    static Terminal ofProcess() {
        return new Terminal(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                System.err,
                System.getProperty("offsieve.terminals", ""));
    }

    /** A bar would garble lines that go to the same screen. */
    boolean showsProgress(boolean printsLines) {
        return terminals.contains("err") && !(printsLines && terminals.contains("out"));
    }

    void write(byte[] bytes, int length) {
        try {
            out.write(bytes, 0, length);
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT).contains("pipe")) {
                throw new OutputClosed();
            }
            throw new UncheckedIOException("cannot write the output: " + e.getMessage(), e);
        }
    }

    void println(String line) {
        byte[] bytes = (line + "\n").getBytes(UTF_8);
        write(bytes, bytes.length);
    }
}
