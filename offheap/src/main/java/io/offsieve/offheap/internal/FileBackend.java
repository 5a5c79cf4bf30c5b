package io.offsieve.offheap.internal;

import io.offsieve.internal.Access;
import io.offsieve.internal.Draft;
import io.offsieve.internal.Header;
import io.offsieve.internal.Image;
import io.offsieve.internal.Region;
import io.offsieve.internal.Words;
import io.offsieve.offheap.Storage;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * A whole file. It is made complete under another name and then linked into place, which fails if the name is
 * taken. So racing creators need no lock, and nobody ever sees half a file.
 */
public record FileBackend(Path path, boolean acceptLostKeys) implements Backend {
    @Override
    public Storage acceptingLostKeys() {
        return new FileBackend(path, true);
    }

    @Override
    public @Nullable Region tryCreate(Draft draft, Access access) {
        boolean created = !exists()
                && Io.call("create", path, () -> {
                    try (Staging staging = new Staging(path)) {
                        return write(draft, staging.file("new")) && staging.link(staging.file("new"));
                    }
                });
        return created ? open(access) : null;
    }

    private boolean write(Draft draft, Path file) throws IOException {
        long bytes = draft.header().totalBytes();
        Io.requireRoom(scratchDirectory(), bytes);
        try (FileChannel channel = FileChannel.open(
                        file, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
                Arena arena = Arena.ofShared()) {
            Io.appendZeros(channel, bytes, () -> !exists());
            if (channel.size() < bytes) {
                return false;
            }
            MemorySegment image = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
            draft.writeTo(image);
            new Words(image, Access.SHARED).set(0, Header.MAGIC);
            image.force();
            channel.force(true);
            return true;
        }
    }

    @Override
    public Region open(Access access) {
        // Sealing takes away the permission to write, which would otherwise be all that the error names.
        if (access != Access.READ_ONLY && Files.isReadable(path) && !Files.isWritable(path)) {
            try (Region region = open(Access.READ_ONLY)) {
                if (Image.readHeader(region).sealed()) {
                    throw Image.isSealed(region);
                }
            }
        }
        return new FileRegion(path, access, acceptLostKeys, 0, Long.MAX_VALUE);
    }

    @Override
    public boolean exists() {
        return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
    }

    @Override
    public Path scratchDirectory() {
        return Staging.directoryOf(path);
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
