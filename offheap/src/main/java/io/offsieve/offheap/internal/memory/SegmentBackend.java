package io.offsieve.offheap.internal.memory;

import io.offsieve.FilterFileException;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.format.InitialContent;
import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Region;
import io.offsieve.internal.memory.Words;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Backend;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Memory that belongs to the caller. Creators that race agree through its first word. That is zero at first, then a
 * claim that one creator sets by compare-and-set, and last the magic number.
 *
 * @param tieToFile wraps memory that maps a file so that the file is locked and forced, and returns any other as it is
 */
public record SegmentBackend(Lease lease, BiFunction<SegmentRegion, Access, Region> tieToFile, boolean acceptsLostKeys)
        implements Backend {
    private static final long CLAIMED = ~Header.MAGIC;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Override
    public Storage acceptingLostKeys() {
        return new SegmentBackend(lease, tieToFile, true);
    }

    @Override
    public @Nullable Region tryCreate(InitialContent content, Access access) {
        Access writing = access == Access.READ_ONLY ? Access.SHARED : access;
        Region region = tieToFile.apply(new SegmentRegion(lease, acceptsLostKeys, writing), writing);
        boolean created = false;
        try {
            long bytes = content.header().totalBytes();
            if (region.size() < bytes) {
                throw new IllegalArgumentException(
                        "the buffer has " + region.size() + " bytes, and the filter needs " + bytes);
            }
            region.reserve(bytes);
            created = write(content, region, region.slice(0, bytes));
            return created ? region : null;
        } finally {
            if (!created) {
                region.close();
            }
        }
    }

    private static boolean write(InitialContent content, Region region, MemorySegment stored) {
        Words words = new Words(stored, Access.SHARED);
        if (!words.replace(0, 0, CLAIMED)) {
            return false;
        }
        long outcome = 0;
        try {
            stored.asSlice(Long.BYTES).fill((byte) 0);
            content.writeTo(stored);
            // In a mapped file, the magic number must not reach the disk before the keys do.
            region.force();
            outcome = Header.MAGIC;
        } finally {
            words.setOrdered(0, outcome);
        }
        return true;
    }

    @Override
    public Region open(Access access) {
        SegmentRegion region = new SegmentRegion(lease, acceptsLostKeys, access);
        // A writer may have lost the race to create the filter, so it waits for the winner. A reader does not wait,
        // just as it would not for a file that is missing.
        long deadline = System.nanoTime() + (access == Access.READ_ONLY ? 0 : PATIENCE.toNanos());
        while (region.firstWord() == CLAIMED) {
            if (System.nanoTime() - deadline >= 0) {
                region.release();
                throw new FilterFileException(
                        "the buffer's filter is still being created; if its creator has died, zero the buffer");
            }
            LockSupport.parkNanos(100_000);
        }
        return tieToFile.apply(region, access);
    }

    @Override
    public boolean exists() {
        try (SegmentRegion region = new SegmentRegion(lease, acceptsLostKeys, Access.READ_ONLY)) {
            return region.firstWord() != 0;
        }
    }

    @Override
    public FilterFileException occupied() {
        return new FilterFileException("the buffer does not start with 8 zero bytes, and creating never overwrites");
    }
}
