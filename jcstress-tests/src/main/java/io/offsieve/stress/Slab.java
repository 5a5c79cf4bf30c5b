package io.offsieve.stress;

import io.offsieve.MembershipFilter;
import io.offsieve.SizedSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Tiny filters cut from one block and used in turn, since jcstress makes far too many states for an arena each.
 * Each starts as a copy of a prepared one.
 */
public final class Slab<F extends MembershipFilter> {
    // More than the states that jcstress keeps alive at once.
    private static final int FILTERS = 1 << 14;
    private static final int BYTES = 2048;

    private final MemorySegment prepared = Arena.ofAuto().allocate(BYTES, 64);
    private final MemorySegment block = Arena.ofAuto().allocate((long) FILTERS * BYTES, 64);
    private final SizedSpec<?, F> spec;
    private final Map<Long, F> opened = new ConcurrentHashMap<>();
    private final AtomicInteger turn = new AtomicInteger();

    public Slab(SizedSpec<?, F> spec, Consumer<F> prepare) {
        this.spec = spec;
        try (F filter = Filters.create(spec, OffHeap.segment(prepared))) {
            prepare.accept(filter);
        }
    }

    public MemorySegment nextMemory() {
        return block.asSlice((long) (turn.getAndIncrement() & (FILTERS - 1)) * BYTES, BYTES)
                .copyFrom(prepared);
    }

    public F next() {
        MemorySegment memory = nextMemory();
        return opened.computeIfAbsent(memory.address(), _ -> open(memory));
    }

    public F open(MemorySegment memory) {
        return Filters.open(spec, OffHeap.segment(memory));
    }
}
