package io.offsieve.jmh.fuse;

import io.offsieve.jmh.contest.FastFilter;
import io.offsieve.jmh.contest.Operation;
import org.fastfilter.cuckoo.Cuckoo16;
import org.fastfilter.xor.XorFuse8;

/** FastFilter's fuse filter. */
public final class FastFuse extends FastFilter {
    public FastFuse() {
        super(new Cuckoo16(8));
    }

    @Override
    public boolean supports(Operation operation) {
        return operation == Operation.BATCH_ADD || (operation != Operation.ADD && super.supports(operation));
    }

    @Override
    public void addAll(long[] keys, int from, int to) {
        filter = XorFuse8.construct(keys);
    }
}
