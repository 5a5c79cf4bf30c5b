package io.offsieve;

/**
 * A sealed filter whose model reads a key's text to choose how strict a fuse filter checks it.
 *
 * <p>Query it with text or bytes. A bare {@code long} hides the text, so every inner filter must be asked: there is
 * still no false negative, but the rate is up to twice {@link #worstCaseRate()}.
 */
public interface LearnedFilter extends MembershipFilter {
    /** Looks up text given as UTF-8. */
    boolean mightContain(byte[] utf8, int offset, int length);

    /** Returns the rate on sample non-members that neither training nor the choice of thresholds saw. */
    double heldOutRate();

    /** Returns the bound on the rate for text of any sort, even text made to look like the members. */
    double worstCaseRate();
}
