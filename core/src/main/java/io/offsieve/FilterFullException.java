package io.offsieve;

/** A key did not fit. It was not recorded, and every earlier key is still there. */
public final class FilterFullException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    /** How many keys of a batch were handled. */
    private final int handled;

    /** How many results of a batch were written. */
    private final int results;

    /**
     * Creates an exception for a single key.
     *
     * @param message names the source and what went wrong
     */
    public FilterFullException(String message) {
        this(message, 0, 0);
    }

    /**
     * Creates an exception that says how far a batch came.
     *
     * @param message names the source and what went wrong
     * @param handled how many keys were handled before the one that did not fit
     * @param results how many entries of the batch's result array are valid
     */
    public FilterFullException(String message, int handled, int results) {
        super(message);
        this.handled = handled;
        this.results = results;
    }

    /** {@return how many keys of the batch were handled before the one that did not fit} */
    public int handled() {
        return handled;
    }

    /** {@return how many entries of the batch's result array are valid} */
    public int results() {
        return results;
    }
}
