package io.offsieve.offheap.internal;

import io.offsieve.FilterFileException;
import io.offsieve.internal.Access;
import io.offsieve.internal.Draft;
import io.offsieve.internal.Layout;
import io.offsieve.internal.Region;
import java.nio.file.Path;

/** A read-only range of a larger file. */
public record SliceBackend(Path path, long offset, long length) implements Backend {
    public SliceBackend {
        Layout.require("offset", offset, 0, Long.MAX_VALUE);
        Layout.require("length", length, 0, Long.MAX_VALUE);
    }

    @Override
    public Region tryCreate(Draft draft, Access access) {
        throw readOnly();
    }

    @Override
    public Region open(Access access) {
        if (access != Access.READ_ONLY) {
            throw readOnly();
        }
        return new FileRegion(path, access, false, offset, length);
    }

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public FilterFileException occupied() {
        return readOnly();
    }

    private FilterFileException readOnly() {
        return new FilterFileException(
                "a slice of " + path + " can only be opened read-only; embed a filter with writeTo");
    }
}
