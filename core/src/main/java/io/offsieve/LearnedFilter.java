package io.offsieve;

/**
 * A sealed filter that saves space where members and non-members look different. A small model scores a key's text, and
 * the score chooses which of several fuse filters checks the key. It is immutable and thread-safe.
 *
 * <p>Query it with text or bytes. A bare {@code long} hides the text, so every inner filter must be asked: there is
 * still no false negative, but the rate is up to twice {@link #worstCaseRate()}. {@code LearnedBuilder} has an example.
 */
public interface LearnedFilter extends MembershipFilter {
    /**
     * Looks up text given as UTF-8.
     *
     * @param utf8 holds the text
     * @param offset the index of its first byte
     * @param length its length in bytes
     * @return false only if the text is not in the set
     * @throws IndexOutOfBoundsException if the range lies outside the array
     */
    boolean mightContain(byte[] utf8, int offset, int length);

    /** {@return the rate on sample non-members that neither training nor the choice of thresholds saw} */
    double heldOutRate();

    /** {@return the bound on the rate for text of any sort, even text made to look like the members} */
    double worstCaseRate();
}
