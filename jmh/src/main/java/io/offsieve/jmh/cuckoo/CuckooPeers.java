package io.offsieve.jmh.cuckoo;

import com.google.common.hash.Funnels;
import io.offsieve.jmh.contest.Cell;
import io.offsieve.jmh.contest.Contestant;
import io.offsieve.jmh.contest.FastFilter;
import io.offsieve.jmh.contest.Operation;
import org.fastfilter.cuckoo.Cuckoo16;

/** Other libraries' cuckoo filters, which the quotient filter is held against too. */
public final class CuckooPeers {
    private CuckooPeers() {}

    public static final class FastCuckoo extends FastFilter {
        public FastCuckoo(Cell cell) {
            super(new Cuckoo16((int) (cell.keys() / 0.93) + 64));
        }

        @Override
        public void add(long key) {
            ((Cuckoo16) filter).insert(key);
        }
    }

    public static final class Cuckoo4J extends Contestant {
        private final com.github.mgunlogson.cuckoofilter4j.CuckooFilter<Long> filter;

        public Cuckoo4J(Cell cell) {
            filter = new com.github.mgunlogson.cuckoofilter4j.CuckooFilter.Builder<>(Funnels.longFunnel(), cell.keys())
                    .withFalsePositiveRate(cell.rate())
                    .build();
        }

        @Override
        public boolean supports(Operation operation) {
            return operation == Operation.REMOVE || super.supports(operation);
        }

        @Override
        public void add(long key) {
            filter.put(key);
        }

        @Override
        public void remove(long key) {
            filter.delete(key);
        }

        @Override
        public boolean contains(long key) {
            return filter.mightContain(key);
        }

        @Override
        public long bits() {
            return filter.getStorageSize();
        }
    }
}
