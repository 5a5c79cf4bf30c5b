package io.offsieve.offheap.internal;

import io.offsieve.FilterFileException;
import io.offsieve.internal.Access;
import io.offsieve.internal.Image;
import io.offsieve.internal.Region;
import io.offsieve.internal.Words;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A mapped file, or a read-only part of one. */
final class FileRegion implements Region {
    private final Path path;
    private final Access access;
    private final boolean acceptLostKeys;
    private final long start;
    private final long maxLength;
    private final SharedFile file;
    private final Arena arena = Arenas.open();
    private final MemorySegment first;
    private final List<MemorySegment> mappings = new CopyOnWriteArrayList<>();
    private volatile @Nullable WriterSeat seat;

    FileRegion(Path path, Access access, boolean acceptLostKeys, long start, long maxLength) {
        this.path = path;
        this.access = access;
        this.acceptLostKeys = acceptLostKeys;
        this.start = start;
        this.maxLength = maxLength;
        this.file = SharedFile.acquire(path, access != Access.READ_ONLY);
        try {
            long size = size();
            this.first = size == 0 ? arena.allocate(0) : map(0, size);
        } catch (RuntimeException e) {
            file.release();
            throw e;
        }
    }

    @Override
    public String name() {
        return start == 0 ? path.toString() : path + " at offset " + start;
    }

    @Override
    public long size() {
        return Math.clamp(file.size() - start, 0, maxLength);
    }

    @Override
    public MemorySegment slice(long offset, long length) {
        return offset + length <= first.byteSize() ? first.asSlice(offset, length) : map(offset, length);
    }

    private MemorySegment map(long offset, long length) {
        MemorySegment mapping = file.map(access != Access.READ_ONLY, start + offset, length, arena);
        mappings.add(mapping);
        return mapping;
    }

    @Override
    public void reserve(long size) {
        file.growTo(size);
    }

    @Override
    public void admit() {
        if (!acceptLostKeys && WriterSeat.mayHaveLostWrites(new Words(first, Access.READ_ONLY))) {
            throw Image.mayHaveLostKeys(
                    this,
                    "it was open for writing when its machine went down, or was copied from another machine while open");
        }
        if (access == Access.READ_ONLY) {
            return;
        }
        WriterSeat taken = WriterSeat.tryTake(file, access == Access.SINGLE_THREAD);
        if (taken == null) {
            throw new FilterFileException(
                    access == Access.SINGLE_THREAD
                            ? name() + " is open for writing elsewhere, and this needs to be its only writer"
                            : name() + " is held by a single-thread writer, or is being sealed or replaced");
        }
        seat = taken;
        // A publisher holds the writers' lock while it renames, so this check cannot be overtaken.
        if (!file.isAt(path)) {
            throw new FilterFileException(name() + " was replaced while it was being opened");
        }
        taken.markDirty();
    }

    @Override
    public boolean acceptsLostKeys() {
        return acceptLostKeys;
    }

    @Override
    public long writerId() {
        return Objects.requireNonNull(seat).id();
    }

    @Override
    public boolean isAlive(long writerId) {
        return Objects.requireNonNull(seat).isAlive(writerId);
    }

    @Override
    public void force() {
        if (seat != null) {
            Io.run("force", path, () -> mappings.forEach(MemorySegment::force));
        }
    }

    @Override
    public synchronized void close() {
        if (!arena.scope().isAlive()) {
            return;
        }
        try {
            force();
        } finally {
            Arenas.close(arena);
            leave();
        }
    }

    private void leave() {
        try {
            WriterSeat taken = seat;
            if (taken != null) {
                Io.run("close", path, taken::leave);
            }
        } finally {
            file.release();
        }
    }
}
