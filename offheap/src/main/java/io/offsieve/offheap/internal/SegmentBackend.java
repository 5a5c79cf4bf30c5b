package io.offsieve.offheap.internal;

import io.offsieve.FilterFileException;
import io.offsieve.FilterFullException;
import io.offsieve.internal.Access;
import io.offsieve.internal.Draft;
import io.offsieve.internal.Header;
import io.offsieve.internal.Region;
import io.offsieve.internal.Words;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Memory that belongs to the caller. Racing creators settle on the magic number's word: zero, then claimed, then
 * the magic number.
 *
 * @param source gives the memory, in the scope of the arena if it wants to learn when the filter closes
 */
public record SegmentBackend(Function<Arena, MemorySegment> source) implements Backend {
    private static final long CLAIMED = ~Header.MAGIC;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    public static MemorySegment requireNative(MemorySegment segment) {
        if (!segment.isNative()) {
            throw new IllegalArgumentException(
                    "a filter cannot live on the heap; use a direct buffer or native segment, or copy it with Filters.readFrom");
        }
        return segment;
    }

    @Override
    public @Nullable Region tryCreate(Draft draft, Access access) {
        SegmentRegion region = lease(Access.SHARED);
        boolean created = false;
        try {
            long bytes = draft.header().totalBytes();
            if (region.size() < bytes) {
                throw new IllegalArgumentException(
                        "the buffer has " + region.size() + " bytes, and the filter needs " + bytes);
            }
            // A filter that grows will take the rest as well, so that must be zeroed with it.
            created = write(draft, region.slice(0, draft.header().layout().grows() ? region.size() : bytes));
            return created ? region : null;
        } finally {
            if (!created) {
                region.close();
            }
        }
    }

    private static boolean write(Draft draft, MemorySegment image) {
        Words words = new Words(image, Access.SHARED);
        if (!words.replace(0, 0, CLAIMED)) {
            return false;
        }
        long outcome = 0;
        try {
            image.asSlice(Long.BYTES).fill((byte) 0);
            draft.writeTo(image);
            outcome = Header.MAGIC;
        } finally {
            words.setOrdered(0, outcome);
        }
        return true;
    }

    @Override
    public Region open(Access access) {
        SegmentRegion region = lease(access);
        // A writer may have lost the race to create it. To a reader it is not there yet, as a file would not be.
        long deadline = System.nanoTime() + (access == Access.READ_ONLY ? 0 : PATIENCE.toNanos());
        while (region.firstWord() == CLAIMED) {
            if (System.nanoTime() - deadline >= 0) {
                region.close();
                throw new FilterFileException(
                        "the buffer's filter is still being created; if its creator has died, zero the buffer");
            }
            LockSupport.parkNanos(100_000);
        }
        return region;
    }

    @Override
    public boolean exists() {
        try (SegmentRegion region = lease(Access.READ_ONLY)) {
            return region.firstWord() != 0;
        }
    }

    @Override
    public FilterFileException occupied() {
        return new FilterFileException("the buffer does not start with 8 zero bytes, and creating never overwrites");
    }

    private SegmentRegion lease(Access access) {
        Arena arena = Arenas.open();
        MemorySegment segment = source.apply(arena);
        SegmentRegion region = new SegmentRegion(segment, arena);
        if (access != Access.READ_ONLY && (segment.isReadOnly() || segment.address() % Long.BYTES != 0)) {
            region.close();
            throw new IllegalArgumentException(
                    segment.isReadOnly()
                            ? "the buffer is read-only, so its filter can only be opened read-only"
                            : "a writable filter must start at an address that is a multiple of 8");
        }
        return region;
    }

    private record SegmentRegion(MemorySegment segment, Arena arena) implements Region {
        long firstWord() {
            return size() < Long.BYTES ? 0 : new Words(segment, Access.READ_ONLY).getAcquire(0);
        }

        @Override
        public String name() {
            return "the buffer";
        }

        @Override
        public long size() {
            return segment.byteSize();
        }

        @Override
        public MemorySegment slice(long offset, long length) {
            return segment.asSlice(offset, length);
        }

        @Override
        public void reserve(long size) {
            if (size > size()) {
                throw new FilterFullException(
                        "the buffer is full: it has " + size() + " bytes, and growing needs " + size);
            }
        }

        @Override
        public void force() {
            if (segment.isMapped() && !segment.isReadOnly()) {
                segment.force();
            }
        }

        @Override
        public void close() {
            // Closing a shared arena stops every thread briefly; skip it where nothing hangs on the arena.
            if (segment.scope().equals(arena.scope())) {
                Arenas.close(arena);
            }
        }
    }
}
