package io.offsieve.offheap.internal;

import io.offsieve.FilterFileException;
import io.offsieve.internal.format.InitialContent;
import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Region;
import io.offsieve.offheap.Storage;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a storage does for the library. */
public interface Backend extends Storage {
    static Backend of(Storage storage) {
        if (storage instanceof Backend backend) {
            return backend;
        }
        throw new IllegalArgumentException("a storage must come from OffHeap, but is " + storage);
    }

    /**
     * Makes a filter appear whole or not at all.
     *
     * @return its bytes, or null if something is there already, which is left as it is
     */
    @Nullable
    Region tryCreate(InitialContent content, Access access);

    Region open(Access access);

    /** Whether something is there, filter or not. */
    boolean exists();

    /** Where a build may spill. */
    default Path scratchDirectory() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    default Region create(InitialContent content, Access access) {
        Region region = tryCreate(content, access);
        if (region == null) {
            throw occupied();
        }
        return region;
    }

    default FilterFileException occupied() {
        return new FilterFileException(this + " already exists, and creating never overwrites");
    }
}
