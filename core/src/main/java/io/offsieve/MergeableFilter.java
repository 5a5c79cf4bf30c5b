package io.offsieve;

/** A filter that can take in all keys of another. */
public interface MergeableFilter extends MutableFilter {
    /**
     * Adds every key that {@code other} held when the call began. Other writers may keep writing to either.
     *
     * @throws IllegalArgumentException if the two differ in kind, seed, recipe or geometry; nothing is changed
     */
    void union(MembershipFilter other);
}
