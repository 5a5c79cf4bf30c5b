package io.offsieve;

/**
 * A Bloom filter that grows by stages, within one storage, and keeps its rate at every size. A key that reads as
 * present takes no room. A look-up reads each stage, so a good first capacity makes it faster.
 */
public interface ScalableBloomFilter extends MutableFilter {
    /** Returns the number of stages so far. */
    int stages();
}
