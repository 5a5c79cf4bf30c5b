package io.offsieve;

/** A file, stream or buffer that cannot be used: missing, foreign, damaged, in use, or on a full disk. */
public final class FilterFileException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Takes a message that names the source and the cause. */
    public FilterFileException(String message) {
        super(message);
    }

    /** Takes a message that names the source and the cause, and the underlying failure. */
    public FilterFileException(String message, Throwable cause) {
        super(message, cause);
    }
}
