package io.offsieve.offheap.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the library reaches memory that belongs to the caller.
 *
 * @param force writes the memory to its file, if the segment cannot do that itself
 * @param retain returns the memory. An owner that wants to learn when the filter closes ties it to the given arena
 */
public record Lease(
        Function<Arena, MemorySegment> retain, @Nullable Runnable force) {
    public static MemorySegment requireNative(MemorySegment segment) {
        if (!segment.isNative()) {
            throw new IllegalArgumentException(
                    "a filter cannot live on the heap; use a direct buffer or native segment, or copy it with Filters.readFrom");
        }
        return segment;
    }
}
