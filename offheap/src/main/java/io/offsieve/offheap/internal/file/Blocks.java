package io.offsieve.offheap.internal.file;

import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Words;
import io.offsieve.offheap.internal.Io;
import io.offsieve.offheap.internal.Mounts;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Set;

/**
 * Gives a mapped file disk blocks of its own. A copy may have holes, or share its blocks with the original, and a
 * store into either is a fatal signal once the disk is full.
 *
 * <p>Adding zero atomically makes the system allocate a block, and disturbs no writer. It would be as fatal as any
 * other store, so the free space is checked all along the way.
 */
final class Blocks {
    private static final int SMALLEST_BLOCK = 1024;
    private static final long CHUNK = 1 << 20;
    // One store can allocate a whole huge page of 2 MiB, and the file system needs room for its own records.
    private static final long HEADROOM = 4 * CHUNK;
    private static final MemorySegment HOLE = MemorySegment.ofArray(new long[SMALLEST_BLOCK / Long.BYTES]);
    private static final Set<String> NEVER_SHARE_BLOCKS = Set.of("ext2", "ext3", "ext4", "tmpfs");
    private static final String RESERVES_WHEN_MAPPED = "hugetlbfs";

    private Blocks() {}

    /** Whether a reflink copy of the file may share its blocks, which leaves no trace in the file itself. */
    static boolean mayBeShared(Path file) {
        return !NEVER_SHARE_BLOCKS.contains(Mounts.typeOf(file));
    }

    /** Gives every page of a mapping its disk block. The mapping must start at a multiple of 8. */
    static void reserve(Path file, MemorySegment mapping) {
        if (Mounts.typeOf(file).equals(RESERVES_WHEN_MAPPED)) {
            return;
        }
        boolean holesOnly = !mayBeShared(file);
        long bytes = mapping.byteSize() & -Long.BYTES;
        for (long at = 0; at < bytes; at += CHUNK) {
            long left = bytes - at;
            String verb = "reserve disk space for the last " + left + " bytes of";
            Io.run(verb, file, () -> Io.requireRoom(file, Math.min(HEADROOM, left)));
            touch(mapping.asSlice(at, Math.min(CHUNK, bytes - at)), holesOnly);
        }
    }

    private static void touch(MemorySegment chunk, boolean holesOnly) {
        Words words = new Words(chunk, Access.SHARED);
        for (long at = 0, end; at < chunk.byteSize(); at = end) {
            end = Math.min(chunk.byteSize(), at + SMALLEST_BLOCK - (chunk.address() + at) % SMALLEST_BLOCK);
            if (!holesOnly || MemorySegment.mismatch(chunk, at, end, HOLE, 0, end - at) < 0) {
                words.add(at, 0);
            }
        }
    }
}
