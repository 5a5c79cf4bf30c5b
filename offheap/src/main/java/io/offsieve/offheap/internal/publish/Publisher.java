package io.offsieve.offheap.internal.publish;

import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Region;
import io.offsieve.internal.memory.Words;
import io.offsieve.internal.registry.Kinds;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Io;
import io.offsieve.offheap.internal.file.FileBackend;
import io.offsieve.offheap.internal.file.Staging;
import io.offsieve.offheap.internal.lock.FileStatus;
import io.offsieve.offheap.internal.lock.LockableFile;
import io.offsieve.offheap.internal.lock.Use;
import io.offsieve.offheap.internal.lock.Writers;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Function;

/** Puts sealed files in place in one step. */
public final class Publisher {
    private Publisher() {}

    public static void createWhole(Path path, Function<Storage, ? extends MembershipFilter> builder) {
        FileBackend target = new FileBackend(path);
        boolean created = target.tryCreateFrom(file -> {
            builder.apply(new FileBackend(file)).close();
            return true;
        });
        if (!created) {
            throw target.occupied();
        }
    }

    public static void publish(Path path, Function<Storage, ? extends MembershipFilter> builder) {
        Io.run("publish", path, () -> {
            try (Staging staging = Staging.beside(path)) {
                Path built = staging.file("built");
                Path sealed;
                try (MembershipFilter filter = builder.apply(new FileBackend(built))) {
                    sealed = filter.info().sealed() && Files.exists(built) ? built : snapshot(staging, filter);
                }
                replaceUnlessWritten(staging, sealed);
            }
        });
    }

    public static void publish(Path path, MembershipFilter filter) {
        Io.run("publish", path, () -> {
            try (Staging staging = Staging.beside(path)) {
                replaceUnlessWritten(staging, snapshot(staging, filter));
            }
        });
    }

    /** Replaces a file with its sealed form; {@code opener} makes itself the file's only writer. */
    public static void sealInPlace(Path path, Function<Storage, ? extends MembershipFilter> opener) {
        Io.run("seal", path, () -> {
            try (Staging staging = Staging.beside(path);
                    MembershipFilter filter = opener.apply(new FileBackend(path, false, true))) {
                staging.replace(snapshot(staging, filter));
            }
        });
    }

    private static Path snapshot(Staging staging, MembershipFilter filter) throws IOException {
        Path file = staging.file("sealed");
        Io.requireRoom(Io.directoryOf(file), filter.info().bytes());
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            filter.writeTo(out);
            out.force(true);
        }
        Staging.protect(file);
        return file;
    }

    private static void replaceUnlessWritten(Staging staging, Path sealed) throws IOException {
        if (staging.link(sealed)) {
            return;
        }
        Path target = staging.target();
        FileStatus.of(target).requireRegularFile();
        if (!mayHaveWriters(target)) {
            staging.replace(sealed);
            return;
        }
        try (LockableFile old = LockableFile.open(target, Use.WRITE);
                Arena arena = Arena.ofShared()) {
            Words header = new Words(old.map(false, 0, Header.FIXED_BYTES, arena), Access.READ_ONLY);
            if (!new Writers(old.placeAt(0), old, header).whileExcluded(() -> staging.replace(sealed))) {
                throw new IOException("it is open for writing, and those writes would be lost");
            }
        }
    }

    // Only an unsealed filter can. A sealed one takes no lock, so a stopped publisher never holds up the next.
    private static boolean mayHaveWriters(Path path) {
        try (Region region = new FileBackend(path).open(Access.READ_ONLY)) {
            return !Kinds.readHeader(region).sealed();
        } catch (FilterFileException notAFilter) {
            return false;
        }
    }
}
