package io.offsieve.stress;

import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.Filters;
import io.offsieve.internal.memory.Limits;
import io.offsieve.offheap.OffHeap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;

/** Copies filters while they are written. */
public final class Snapshots {
    private static final ThreadLocal<MemorySegment> MEMORY =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(4096, Limits.LINE));

    private Snapshots() {}

    /** Whether a copy taken now holds every key below a number. */
    public static boolean holds(MembershipFilter filter, long keys) {
        try (MembershipFilter copy =
                Filters.copy(filter, OffHeap.segment(MEMORY.get().fill((byte) 0)))) {
            return LongStream.range(0, keys).allMatch(copy::mightContain);
        }
    }
}
