package io.offsieve.jmh.counting;

import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Contestant;
import io.offsieve.jmh.contest.Operation;
import io.offsieve.jmh.contest.Workload;
import org.apache.commons.collections4.bloomfilter.ArrayCountingBloomFilter;
import org.apache.commons.collections4.bloomfilter.CellExtractor;
import org.apache.commons.collections4.bloomfilter.EnhancedDoubleHasher;
import org.apache.commons.collections4.bloomfilter.Shape;

/** The counting Bloom filter of Commons Collections. */
public final class CommonsCounting extends Contestant {
    private final ArrayCountingBloomFilter filter;

    public CommonsCounting(Cell cell) {
        filter = new ArrayCountingBloomFilter(Shape.fromNP(cell.keys(), cell.rate()));
    }

    // Its merge and remove of a hasher allocate a bit set as large as the filter; cells avoid that.
    private CellExtractor cells(long key) {
        return CellExtractor.from(hasher(key).indices(filter.getShape()));
    }

    // It takes hashes, not keys.
    private static EnhancedDoubleHasher hasher(long key) {
        return new EnhancedDoubleHasher(key, Workload.key(key));
    }

    @Override
    public boolean supports(Operation operation) {
        return operation == Operation.REMOVE || super.supports(operation);
    }

    @Override
    public void add(long key) {
        filter.add(cells(key));
    }

    @Override
    public void remove(long key) {
        filter.subtract(cells(key));
    }

    @Override
    public boolean contains(long key) {
        return filter.contains(hasher(key));
    }

    @Override
    public long bits() {
        return 32L * filter.getShape().getNumberOfBits();
    }
}
