package io.offsieve;

/** A key did not fit. It was not recorded, and every earlier key is still there. */
public final class FilterFullException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    /** How many keys of a batch were handled. */
    private final int handled;

    /** How many results of a batch were written. */
    private final int results;

    /** Takes a message that says what ran out. */
    public FilterFullException(String message) {
        this(message, 0, 0);
    }

    /** Takes the message, and how far a batch came. */
    public FilterFullException(String message, int handled, int results) {
        super(message);
        this.handled = handled;
        this.results = results;
    }

    /** Returns how many keys of the batch were handled before the one that did not fit. */
    public int handled() {
        return handled;
    }

    /** Returns how many entries of the batch's result array are valid. */
    public int results() {
        return results;
    }
}
