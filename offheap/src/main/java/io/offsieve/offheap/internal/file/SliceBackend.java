package io.offsieve.offheap.internal.file;

import io.offsieve.FilterFileException;
import io.offsieve.internal.format.InitialContent;
import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Region;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Backend;

/** A read-only range of a larger file. */
public record SliceBackend(FileBackend file, long offset, long length) implements Backend {
    public SliceBackend {
        Limits.require("offset", offset, 0, Long.MAX_VALUE);
        Limits.require("length", length, 0, Long.MAX_VALUE);
    }

    @Override
    public Storage acceptingLostKeys() {
        return new SliceBackend(file.acceptingLostKeys(), offset, length);
    }

    @Override
    public Region tryCreate(InitialContent content, Access access) {
        throw readOnly();
    }

    @Override
    public Region open(Access access) {
        if (access != Access.READ_ONLY) {
            throw readOnly();
        }
        return new FileRegion(file, access, offset, length);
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
                "a slice of " + file + " can only be opened read-only; embed a filter with writeTo");
    }
}
