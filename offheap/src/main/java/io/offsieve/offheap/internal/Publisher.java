package io.offsieve.offheap.internal;

import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.Access;
import io.offsieve.internal.Image;
import io.offsieve.internal.Region;
import io.offsieve.offheap.Storage;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Function;

/** Puts sealed files in place in one step. */
public final class Publisher {
    private Publisher() {}

    public static void createWhole(Path path, Function<Storage, ? extends MembershipFilter> builder) {
        FileBackend target = new FileBackend(path, false);
        boolean created = !target.exists()
                && Io.call("create", path, () -> {
                    try (Staging staging = new Staging(path)) {
                        builder.apply(new FileBackend(staging.file("built"), false))
                                .close();
                        return staging.link(staging.file("built"));
                    }
                });
        if (!created) {
            throw target.occupied();
        }
    }

    public static void publish(Path path, Function<Storage, ? extends MembershipFilter> builder) {
        Io.run("publish", path, () -> {
            try (Staging staging = new Staging(path)) {
                Path built = staging.file("built");
                Path sealed;
                try (MembershipFilter filter = builder.apply(new FileBackend(built, false))) {
                    sealed = filter.info().sealed() && Files.exists(built) ? built : snapshot(staging, filter);
                }
                replaceUnlessWritten(staging, sealed, path);
            }
        });
    }

    public static void publish(Path path, MembershipFilter filter) {
        Io.run("publish", path, () -> {
            try (Staging staging = new Staging(path)) {
                replaceUnlessWritten(staging, snapshot(staging, filter), path);
            }
        });
    }

    /** Replaces a file with the sealed form of {@code filter}, which is that file's only writer. */
    public static void sealInPlace(Path path, MembershipFilter filter) {
        Io.run("seal", path, () -> {
            try (Staging staging = new Staging(path.toRealPath())) {
                staging.replace(readOnly(snapshot(staging, filter)));
            }
        });
    }

    private static Path snapshot(Staging staging, MembershipFilter filter) throws IOException {
        Path file = staging.file("sealed");
        Io.requireRoom(Staging.directoryOf(file), filter.info().bytes());
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            filter.writeTo(out);
            out.force(true);
        }
        return file;
    }

    private static void replaceUnlessWritten(Staging staging, Path sealed, Path path) throws IOException {
        if (staging.link(readOnly(sealed))) {
            return;
        }
        if (!Files.isRegularFile(path) || !mayHaveWriters(path)) {
            staging.replace(sealed);
            return;
        }
        SharedFile old = SharedFile.acquire(path, true);
        try {
            WriterSeat seat = WriterSeat.tryTake(old, true);
            if (seat == null) {
                throw new IOException("it is open for writing, and those writes would be lost");
            }
            try {
                staging.replace(sealed);
            } finally {
                seat.leave();
            }
        } finally {
            old.release();
        }
    }

    // Only an unsealed filter can. A sealed one takes no lock, so a stopped publisher never holds up the next.
    private static boolean mayHaveWriters(Path path) {
        try (Region region = new FileBackend(path, true).open(Access.READ_ONLY)) {
            return !Image.readHeader(region).sealed();
        } catch (FilterFileException notAFilter) {
            return false;
        }
    }

    // Copying over a mapped file would change it under its readers; this stops the accident.
    private static Path readOnly(Path file) {
        boolean _ = file.toFile().setReadOnly();
        return file;
    }
}
