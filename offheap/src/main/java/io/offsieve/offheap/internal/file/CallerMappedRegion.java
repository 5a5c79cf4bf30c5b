package io.offsieve.offheap.internal.file;

import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Region;
import io.offsieve.offheap.internal.lock.LockableFile;
import io.offsieve.offheap.internal.lock.Use;
import io.offsieve.offheap.internal.memory.Mapping;
import io.offsieve.offheap.internal.memory.SegmentRegion;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * A part of a file that the caller has mapped. The file is found by the address and opened once more, so forcing and
 * closing never touch the caller's memory, which may be gone by then. No lock is kept on the file itself, since
 * Chronicle and other programs lock the whole of it.
 */
public final class CallerMappedRegion extends FileBackedRegion {
    private final SegmentRegion memory;

    private CallerMappedRegion(SegmentRegion memory, LockableFile file, long offset, Access access) {
        super(file, offset, access);
        this.memory = memory;
    }

    /** Returns the memory as it is, unless a file lies behind it that can be found and needs looking after. */
    public static Region tie(SegmentRegion memory, Access access) {
        boolean writing = access != Access.READ_ONLY;
        // Finding the file costs far more than opening a filter in memory does.
        if (!(writing && memory.mayBeMapped()) && !memory.isMarkedDirty()) {
            return memory;
        }
        return Mapping.at(memory.address())
                .map(mapping -> tie(memory, mapping, access))
                .orElse(memory);
    }

    private static Region tie(SegmentRegion memory, Mapping mapping, Access access) {
        try {
            LockableFile file = LockableFile.open(mapping.path(), access == Access.READ_ONLY ? Use.READ : Use.WRITE);
            file.spareCallersLocks();
            if (file.placeAt(0).status().inode() == mapping.inode()) {
                return new CallerMappedRegion(memory, file, mapping.offset(), access);
            }
            file.close();
            return memory;
        } catch (IOException deletedOrForbidden) {
            return memory;
        }
    }

    @Override
    public String name() {
        return "the buffer over " + place.path() + (place.offset() == 0 ? "" : " at offset " + place.offset());
    }

    @Override
    public long size() {
        return memory.size();
    }

    @Override
    MemorySegment view(long offset, long length) {
        return memory.slice(offset, length);
    }

    @Override
    void extendTo(long size) {
        memory.reserve(size);
        reserveBlocks(size);
    }

    @Override
    public boolean acceptsLostKeys() {
        return memory.acceptsLostKeys();
    }

    @Override
    boolean locksFileItself() {
        return false;
    }

    @Override
    void forcePages() {
        file.force();
    }

    @Override
    void unmap() {
        memory.release();
    }
}
