package io.offsieve.internal;

/** A filter from which another can be made without the keys. */
public interface Derivable {
    Draft derive();
}
