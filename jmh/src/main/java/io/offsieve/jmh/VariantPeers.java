package io.offsieve.jmh;

import com.google.common.hash.Funnels;
import java.lang.reflect.Constructor;
import org.apache.commons.collections4.bloomfilter.ArrayCountingBloomFilter;
import org.apache.commons.collections4.bloomfilter.CellExtractor;
import org.apache.commons.collections4.bloomfilter.EnhancedDoubleHasher;
import org.apache.commons.collections4.bloomfilter.Shape;
import org.fastfilter.Filter;
import org.fastfilter.cuckoo.Cuckoo16;
import org.fastfilter.xor.XorFuse8;

/** FastFilter, the peers that can remove, and a lock for those that are not thread-safe. */
final class VariantPeers {
    private VariantPeers() {}

    static class FastFilter extends Contestant {
        Filter filter;

        FastFilter(Filter filter) {
            this.filter = filter;
        }

        /** Its empty filters have no public constructor. */
        FastFilter(Class<? extends Filter> type, Object... arguments) {
            try {
                Constructor<?> constructor = type.getDeclaredConstructors()[0];
                constructor.setAccessible(true);
                this.filter = type.cast(constructor.newInstance(arguments));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.getMessage(), e);
            }
        }

        @Override
        boolean supports(Operation operation) {
            return operation == Operation.REMOVE ? filter.supportsRemove() : super.supports(operation);
        }

        @Override
        void add(long key) {
            filter.add(key);
        }

        @Override
        void remove(long key) {
            filter.remove(key);
        }

        @Override
        boolean contains(long key) {
            return filter.mayContain(key);
        }

        @Override
        long bits() {
            return filter.getBitCount();
        }
    }

    static final class FastCuckoo extends FastFilter {
        FastCuckoo(Cell cell) {
            super(new Cuckoo16((int) (cell.keys() / 0.93) + 64));
        }

        @Override
        void add(long key) {
            ((Cuckoo16) filter).insert(key);
        }
    }

    static final class FastFuse extends FastFilter {
        FastFuse() {
            super(new Cuckoo16(8));
        }

        @Override
        boolean supports(Operation operation) {
            return operation == Operation.BATCH_ADD || (operation != Operation.ADD && super.supports(operation));
        }

        @Override
        void addAll(long[] keys, int from, int to) {
            filter = XorFuse8.construct(keys);
        }
    }

    static final class Cuckoo4J extends Contestant {
        private final com.github.mgunlogson.cuckoofilter4j.CuckooFilter<Long> filter;

        Cuckoo4J(Cell cell) {
            filter = new com.github.mgunlogson.cuckoofilter4j.CuckooFilter.Builder<>(Funnels.longFunnel(), cell.keys())
                    .withFalsePositiveRate(cell.rate())
                    .build();
        }

        @Override
        boolean supports(Operation operation) {
            return operation == Operation.REMOVE || super.supports(operation);
        }

        @Override
        void add(long key) {
            filter.put(key);
        }

        @Override
        void remove(long key) {
            filter.delete(key);
        }

        @Override
        boolean contains(long key) {
            return filter.mightContain(key);
        }

        @Override
        long bits() {
            return filter.getStorageSize();
        }
    }

    static final class Commons extends Contestant {
        private final ArrayCountingBloomFilter filter;

        Commons(Cell cell) {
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
        boolean supports(Operation operation) {
            return operation == Operation.REMOVE || super.supports(operation);
        }

        @Override
        void add(long key) {
            filter.add(cells(key));
        }

        @Override
        void remove(long key) {
            filter.subtract(cells(key));
        }

        @Override
        boolean contains(long key) {
            return filter.contains(hasher(key));
        }

        @Override
        long bits() {
            return 32L * filter.getShape().getNumberOfBits();
        }
    }

    static final class Locked extends Contestant {
        private final Contestant inner;

        Locked(Contestant inner) {
            this.inner = inner;
        }

        @Override
        boolean supports(Operation operation) {
            return inner.supports(operation);
        }

        @Override
        synchronized void add(long key) {
            inner.add(key);
        }

        @Override
        synchronized void remove(long key) {
            inner.remove(key);
        }

        @Override
        synchronized boolean contains(long key) {
            return inner.contains(key);
        }

        @Override
        long bits() {
            return inner.bits();
        }
    }
}
