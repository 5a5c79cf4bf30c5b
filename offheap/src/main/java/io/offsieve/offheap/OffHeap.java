package io.offsieve.offheap;

import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.offheap.internal.FileBackend;
import io.offsieve.offheap.internal.MemoryBackend;
import io.offsieve.offheap.internal.Publisher;
import io.offsieve.offheap.internal.SegmentBackend;
import io.offsieve.offheap.internal.SliceBackend;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Function;

/** The storages. Every kind of filter works in each, with the same bytes. */
public final class OffHeap {
    private OffHeap() {}

    /** Native memory, which closing the filter frees. Each filter made here gets its own. */
    public static Storage memory() {
        return new MemoryBackend();
    }

    /** A mapped file on a local file system, which any number of processes may share. */
    public static Storage file(Path path) {
        return new FileBackend(path, false);
    }

    /** A filter that lies inside a larger file, at any offset. It opens read-only, in place. */
    public static Storage slice(Path path, long offset, long length) {
        return new SliceBackend(path, offset, length);
    }

    /** The bytes of a direct buffer from its position to its limit, neither of which moves; see {@link #segment}. */
    public static Storage buffer(ByteBuffer buffer) {
        return segment(MemorySegment.ofBuffer(buffer));
    }

    /**
     * Native or mapped memory that stays the caller's to free. A filter takes {@code spec.plan().bytes()} of it,
     * and is made only where the first 8 bytes are zero. Writing needs 8-byte alignment, and 64 is fastest.
     */
    public static Storage segment(MemorySegment segment) {
        SegmentBackend.requireNative(segment);
        return new SegmentBackend(arena -> segment);
    }

    /**
     * Memory whose owner counts references; otherwise as {@link #segment}.
     *
     * @param retain takes a reference, and returns the memory in the given arena's scope with a cleanup that drops
     *     it; the arena is closed with the filter
     */
    public static Storage leased(Function<Arena, MemorySegment> retain) {
        return new SegmentBackend(retain.andThen(SegmentBackend::requireNative));
    }

    /**
     * Replaces a file, or makes it, in one step, with a sealed snapshot of a filter. Readers see the old file or
     * the new one, whole, even if this process is killed or the power fails.
     *
     * @throws FilterFileException if the file is open for writing elsewhere, since those writes would be lost
     */
    public static void publish(Path path, MembershipFilter filter) {
        Publisher.publish(path, filter);
    }

    /**
     * Builds a filter in a temporary file, closes it, and publishes it sealed; see
     * {@link #publish(Path, MembershipFilter)}. If the builder throws, the old file stays.
     */
    public static void publish(Path path, Function<Storage, ? extends MembershipFilter> builder) {
        Publisher.publish(path, builder);
    }

    /** Makes a new file that appears only once the builder has finished with it. It is not sealed for that. */
    public static void createWhole(Path path, Function<Storage, ? extends MembershipFilter> builder) {
        Publisher.createWhole(path, builder);
    }
}
