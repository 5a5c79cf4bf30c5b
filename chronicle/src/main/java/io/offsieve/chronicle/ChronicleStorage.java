package io.offsieve.chronicle;

import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.MappedBytes;
import net.openhft.chronicle.bytes.MappedBytesStore;
import net.openhft.chronicle.bytes.PointerBytesStore;
import net.openhft.chronicle.core.io.ReferenceOwner;

/** Lays filters over Chronicle's native and mapped stores. Needs {@code --enable-native-access}. */
public final class ChronicleStorage {
    private ChronicleStorage() {}

    /**
     * Returns a store's memory, from its start. Each filter opened there holds a reference to the store until it is
     * closed, so the caller may release its own at any time.
     *
     * <p>To write to a mapped file, pass the {@code MappedBytes} from {@code singleMappedBytes}. A bare
     * {@code MappedBytesStore} does not tell whether it may be written, so it opens read-only.
     *
     * @throws IllegalArgumentException for memory that is on the heap, may move, or is not contiguous
     */
    @SuppressWarnings("restricted")
    public static Storage of(BytesStore<?, ?> bytes) {
        if (bytes instanceof MappedBytes mapped) {
            if (mapped.mappedFile().chunkSize() < mapped.capacity()) {
                throw new IllegalArgumentException(
                        "chunked MappedBytes are not contiguous; use MappedBytes.singleMappedBytes");
            }
        } else if (bytes instanceof Bytes<?> view && view.isElastic()) {
            throw new IllegalArgumentException("elastic Bytes move when they grow; use a store of fixed capacity");
        }
        BytesStore<?, ?> store = Objects.requireNonNull(bytes.bytesStore());
        if (!store.isDirectMemory() || store instanceof PointerBytesStore) {
            throw new IllegalArgumentException(
                    "a filter needs a native or mapped store that owns its memory, not one on the heap or a pointer");
        }
        boolean readOnly = bytes instanceof MappedBytes mapped
                ? mapped.isBackingFileReadOnly()
                : store instanceof MappedBytesStore
                        || (store.underlyingObject() instanceof ByteBuffer buffer && buffer.isReadOnly());
        long start = bytes.start();
        long size = Math.min(bytes.capacity(), store.safeLimit()) - start;
        return OffHeap.leased(arena -> {
            ReferenceOwner owner = new ReferenceOwner() {};
            store.reserve(owner);
            MemorySegment memory = MemorySegment.ofAddress(store.addressForRead(start))
                    .reinterpret(size, arena, _ -> store.release(owner));
            return readOnly ? memory.asReadOnly() : memory;
        });
    }
}
