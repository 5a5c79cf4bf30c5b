package io.offsieve;

import java.util.BitSet;
import java.util.List;

/**
 * Says which of many named sets may hold a key, in one look-up. It never omits a set that holds the key. Its rate is the
 * chance that a look-up names any false set, whether or not the key is in other sets. As a {@link MembershipFilter} it
 * answers for all sets together.
 *
 * <p>Sets are numbered from 0, in the order in which the build named them. A number means nothing in another index.
 *
 * <p>An index is sealed, and any number of threads may query it. Look-ups allocate nothing once a thread has made its
 * first.
 *
 * {@snippet :
 * try (SetIndexBuilder builder = Filters.builder(SetIndexSpec.of(0.001), OffHeap.memory())) {
 *     builder.add("alice", builder.addSet("runners"));
 *     builder.add("bob", builder.addSet("customers"));
 *     try (SetIndex segments = builder.build()) {
 *         BitSet found = new BitSet();
 *         segments.setsOf("alice", found);
 *         assert found.intersects(segments.mask("runners")) && !found.intersects(segments.mask("customers"));
 *     }
 * }
 * }
 */
public interface SetIndex extends MembershipFilter {
    /** The most sets in one index. */
    int MAX_SETS = 1 << 17;

    /** The most bytes of UTF-8 in a set's name. */
    int MAX_NAME_BYTES = 1_000;

    /**
     * Finds the sets that may hold a key.
     *
     * @param key the key
     * @param sets receives their numbers, in rising order; it needs room for {@link #maxSetsPerKey()}
     * @return how many there are
     * @throws IllegalArgumentException if {@code sets} is too short
     */
    int setsOf(long key, int[] sets);

    /**
     * Finds the sets of a text, prepared by the index's recipe; see {@link #setsOf(long, int[])}.
     *
     * @param text the key as text
     * @param sets receives their numbers, in rising order; it needs room for {@link #maxSetsPerKey()}
     * @return how many there are
     * @throws IllegalArgumentException if {@code sets} is too short, or the text is not of the recipe's form
     */
    int setsOf(String text, int[] sets);

    /**
     * Finds the sets that may hold a key, as bits to be tested against a {@link #mask}. A false set can make the key pass
     * a test for "any of these" wrongly, and fail a test for "none of those" wrongly. A key that is in one of those never
     * passes the second test.
     *
     * @param key the key
     * @param sets is cleared, and receives a bit for each set; it grows if it is too small
     * @return how many sets there are
     */
    int setsOf(long key, BitSet sets);

    /**
     * Finds the sets of a text, prepared by the index's recipe; see {@link #setsOf(long, BitSet)}.
     *
     * @param text the key as text
     * @param sets is cleared, and receives a bit for each set
     * @return how many sets there are
     * @throws IllegalArgumentException if the text is not of the recipe's form
     */
    int setsOf(String text, BitSet sets);

    /**
     * Finds the sets of {@code count} keys from {@code offset} on, overlapping their cache misses. It stops early when
     * {@code sets} has less room left than {@link #maxSetsPerKey()}, so it answers all keys if that array has this much
     * room for each.
     *
     * @param keys holds the keys
     * @param offset the index of the first one
     * @param count how many there are
     * @param ends receives, from its start, the index in {@code sets} at which each answered key's sets end; it needs
     *     room for {@code count}
     * @param sets receives, from its start, the sets of one key after another
     * @return how many keys were answered, which is at least one if any was given
     * @throws IndexOutOfBoundsException if the range lies outside the array
     * @throws IllegalArgumentException if {@code ends} is too short, or {@code sets} is too short for one key
     */
    int setsOf(long[] keys, int offset, int count, int[] ends, int[] sets);

    /**
     * Finds the sets of texts, each prepared by the index's recipe; see {@link #setsOf(long[], int, int, int[], int[])}.
     *
     * @param texts holds the texts
     * @param offset the index of the first one
     * @param count how many there are
     * @param ends receives the index in {@code sets} at which each answered text's sets end
     * @param sets receives the sets of one text after another
     * @return how many texts were answered
     * @throws IndexOutOfBoundsException if the range lies outside the array
     * @throws IllegalArgumentException if an array is too short, or a text is not of the recipe's form
     */
    int setsOf(String[] texts, int offset, int count, int[] ends, int[] sets);

    /**
     * Looks up a key in one set.
     *
     * @param key the key
     * @param set the set's number
     * @return false only if the key is not in that set
     * @throws IndexOutOfBoundsException if there is no such set
     */
    boolean mightBeIn(long key, int set);

    /**
     * Looks up a text in one set, prepared by the index's recipe.
     *
     * @param text the key as text
     * @param set the set's number
     * @return false only if the text is not in that set
     * @throws IndexOutOfBoundsException if there is no such set
     * @throws IllegalArgumentException if the text is not of the recipe's form
     */
    boolean mightBeIn(String text, int set);

    /** {@return the sets' names, each at its set's number} The list cannot be changed, and outlives the index. */
    List<String> names();

    /**
     * {@return the number of the set with this name, or -1 if there is none}
     *
     * @param name the set's name
     */
    int numberOf(String name);

    /**
     * {@return a new bit set with the bits of these sets} Keep it for as long as this index serves.
     *
     * @param names the sets' names
     * @throws IllegalArgumentException if a name is unknown, since ignoring it could let an excluded key through
     */
    default BitSet mask(String... names) {
        BitSet mask = new BitSet();
        for (String name : names) {
            int set = numberOf(name);
            if (set < 0) {
                throw new IllegalArgumentException("the index has no set named '" + name + "'");
            }
            mask.set(set);
        }
        return mask;
    }

    /**
     * {@return the number of distinct keys that were added to a set}
     *
     * @param set the set's number
     * @throws IndexOutOfBoundsException if there is no such set
     */
    long sizeOf(int set);

    /** {@return the most sets that any look-up names} It is never more than the number of sets. */
    int maxSetsPerKey();
}
