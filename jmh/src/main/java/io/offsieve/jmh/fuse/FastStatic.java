package io.offsieve.jmh.fuse;

import io.offsieve.jmh.contest.FastFilter;
import io.offsieve.jmh.contest.Operation;
import java.util.function.Function;
import org.fastfilter.Filter;
import org.fastfilter.cuckoo.Cuckoo16;

/** One of FastFilter's static filters. Its release has no binary fuse filter, only these older algorithms. */
public final class FastStatic extends FastFilter {
    private final Function<long[], Filter> build;

    public FastStatic(Function<long[], Filter> build) {
        super(new Cuckoo16(8));
        this.build = build;
    }

    @Override
    public boolean supports(Operation operation) {
        return operation == Operation.BATCH_ADD || (operation != Operation.ADD && super.supports(operation));
    }

    @Override
    public void addAll(long[] keys, int from, int to) {
        filter = build.apply(keys);
    }
}
