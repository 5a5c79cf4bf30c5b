package io.offsieve;

/** A file, stream or buffer that cannot be used: missing, foreign, damaged, in use, or on a full disk. */
public final class FilterFileException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * Creates an exception that has no underlying failure.
     *
     * @param message names the source and what went wrong
     */
    public FilterFileException(String message) {
        super(message);
    }

    /**
     * Creates an exception for an underlying failure.
     *
     * @param message names the source and what went wrong
     * @param cause the underlying failure
     */
    public FilterFileException(String message, Throwable cause) {
        super(message, cause);
    }
}
