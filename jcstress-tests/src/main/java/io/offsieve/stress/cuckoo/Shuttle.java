package io.offsieve.stress.cuckoo;

import io.offsieve.CuckooFilter;
import io.offsieve.CuckooSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.memory.Limits;
import io.offsieve.offheap.OffHeap;
import io.offsieve.stress.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * A crowded cuckoo filter and three keys. Adding {@link #there} forces {@link #moved} into its other bucket, and adding
 * {@link #back} then forces it to return. Each is removed again, so the round can be repeated without end.
 */
final class Shuttle {
    // Version counters come before the buckets, and as many bytes of mirrors after them.
    private static final int VERSION_BYTES = 512;
    private static final int CANDIDATES = 30;
    private static final int SEEDS = 100;

    static final int RESIDENTS = 44;

    final Slab<CuckooFilter> slab;
    final long moved;
    private final long there;
    private final long back;

    private Shuttle(CuckooSpec spec, long moved, long there, long back) {
        this.slab = new Slab<>(spec, Shuttle::crowd);
        this.moved = moved;
        this.there = there;
        this.back = back;
    }

    /** Tries seeds and keys until some behave so. */
    static Shuttle find() {
        for (int seed = 0; seed < SEEDS; seed++) {
            CuckooSpec spec = CuckooSpec.of(8, 0.001).withSeed(seed);
            MemorySegment start = Arena.ofAuto().allocate(spec.plan().bytes(), Limits.LINE);
            boolean fits = crowd(Filters.create(spec, OffHeap.segment(start)));
            for (long there = -1; fits && there > -CANDIDATES; there--) {
                MemorySegment halfway = visited(start, there);
                OptionalLong moved = residentMoved(start, halfway);
                for (long back = -1; moved.isPresent() && back > -CANDIDATES; back--) {
                    if (buckets(visited(halfway, back)).mismatch(buckets(start)) < 0) {
                        return new Shuttle(spec, moved.getAsLong(), there, back);
                    }
                }
            }
        }
        throw new IllegalStateException("no two keys move a third back and forth");
    }

    private static boolean crowd(CuckooFilter filter) {
        return LongStream.range(0, RESIDENTS).allMatch(filter::tryAdd);
    }

    private static MemorySegment buckets(MemorySegment memory) {
        long start = Header.FIXED_BYTES + VERSION_BYTES;
        return memory.asSlice(start, memory.byteSize() - start - VERSION_BYTES);
    }

    private static MemorySegment copy(MemorySegment memory) {
        return Arena.ofAuto().allocate(memory.byteSize(), Limits.LINE).copyFrom(memory);
    }

    private static CuckooFilter open(MemorySegment memory) {
        return Filters.open(CuckooFilter.class, OffHeap.segment(memory));
    }

    private static MemorySegment visited(MemorySegment before, long visitor) {
        MemorySegment after = copy(before);
        visit(open(after), visitor);
        return after;
    }

    /** A key has moved if putting back the bucket that it went to makes it vanish. */
    private static OptionalLong residentMoved(MemorySegment before, MemorySegment after) {
        long changed = buckets(after).mismatch(buckets(before));
        if (changed < 0) {
            return OptionalLong.empty();
        }
        MemorySegment torn = copy(after);
        long bucket = changed & -Long.BYTES;
        MemorySegment.copy(buckets(before), bucket, buckets(torn), bucket, Long.BYTES);
        CuckooFilter filter = open(torn);
        return LongStream.range(0, RESIDENTS)
                .filter(key -> !filter.mightContain(key))
                .findFirst();
    }

    private static void visit(CuckooFilter filter, long key) {
        if (filter.tryAdd(key)) {
            filter.remove(key);
        }
    }

    void run(CuckooFilter filter, int rounds) {
        for (int round = 0; round < rounds; round++) {
            visit(filter, there);
            visit(filter, back);
        }
    }
}
