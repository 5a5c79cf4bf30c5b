package io.offsieve.offheap.internal;

import io.offsieve.FilterFileException;
import io.offsieve.internal.Access;
import io.offsieve.internal.Draft;
import io.offsieve.internal.Region;
import io.offsieve.offheap.Storage;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a storage does for the library. */
public non-sealed interface Backend extends Storage {
    static Backend of(Storage storage) {
        return (Backend) storage;
    }

    /**
     * Makes a filter appear whole or not at all.
     *
     * @return its bytes, or null if something is there already, which is left as it is
     */
    @Nullable
    Region tryCreate(Draft draft, Access access);

    Region open(Access access);

    /** Whether something is there, filter or not. */
    boolean exists();

    /** Where a build may spill. */
    default Path scratchDirectory() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    default Region create(Draft draft, Access access) {
        Region region = tryCreate(draft, access);
        if (region == null) {
            throw occupied();
        }
        return region;
    }

    default FilterFileException occupied() {
        return new FilterFileException(this + " already exists, and creating never overwrites");
    }
}
