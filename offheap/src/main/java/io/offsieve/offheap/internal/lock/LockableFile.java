package io.offsieve.offheap.internal.lock;

import io.offsieve.offheap.internal.Io;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An open file whose locks exclude every other handle, in this JVM or another. Neither closing a handle nor
 * interrupting its thread drops the locks of the others; see {@link Descriptor}. No call waits for a lock.
 */
public final class LockableFile implements AutoCloseable {
    private final Path path;
    private final FileStatus status;
    private final Descriptor descriptor;
    private final List<FileLock> locks = new ArrayList<>();
    private volatile long lastSize;
    private volatile boolean closed;

    private LockableFile(Path path, FileStatus status, Descriptor descriptor) {
        this.path = path;
        this.status = status;
        this.lastSize = status.size();
        this.descriptor = descriptor;
    }

    public static LockableFile open(Path path, Use use, LinkOption... options) throws IOException {
        synchronized (Descriptor.GUARD) {
            while (true) {
                FileStatus status = FileStatus.of(path, options).requireRegularFile();
                Descriptor descriptor = Descriptor.tryAcquire(path, status, use, options);
                if (descriptor != null) {
                    return new LockableFile(path, status, descriptor);
                }
            }
        }
    }

    /** Returns another handle on the same file, which holds no lock yet. */
    LockableFile duplicate() {
        synchronized (Descriptor.GUARD) {
            return new LockableFile(path, status, descriptor.retain());
        }
    }

    /** For a file that the program has opened too: closing this handle will drop none of the program's locks. */
    public void spareCallersLocks() {
        synchronized (Descriptor.GUARD) {
            descriptor.spareLocksOnContent();
        }
    }

    public Place placeAt(long offset) {
        return new Place(path, offset, status);
    }

    /** Whether the path that it was opened by still names this file. */
    public boolean isAtItsPath() {
        return isAt(path);
    }

    /** Whether a path leads to this file. */
    public boolean isAt(Path name) {
        return Io.call("find", name, () -> {
            try {
                return status.key().equals(FileStatus.of(name).key());
            } catch (NoSuchFileException gone) {
                return false;
            }
        });
    }

    /** Returns the file's size. A closed handle cannot ask a file that has left its path, and gives the last size seen. */
    public long size() {
        try {
            FileStatus now = FileStatus.of(path);
            if (now.key().equals(status.key())) {
                lastSize = now.size();
                return now.size();
            }
        } catch (IOException ignored) {
            // The channel knows the size too. It is asked only now, because that call needs a thread of its own.
        }
        return closed ? lastSize : Io.shielded("read", path, descriptor.channel()::size);
    }

    public MemorySegment map(boolean writable, long offset, long length, Arena arena) {
        FileChannel.MapMode mode = writable ? FileChannel.MapMode.READ_WRITE : FileChannel.MapMode.READ_ONLY;
        return Io.shielded("map", path, () -> descriptor.channel().map(mode, offset, length, arena));
    }

    /** Appending never overwrites, so growers need no lock: at worst, racers leave the file a little too long. */
    public void growTo(long size, BooleanSupplier stillWanted) {
        FileChannel end = descriptor.appender();
        Io.shielded("grow", path, () -> {
            Io.requireRoom(path, size - end.size());
            Io.appendZeros(end, size, stillWanted);
            return size;
        });
    }

    public void force() {
        Io.shielded("force", path, () -> {
            descriptor.channel().force(false);
            return true;
        });
    }

    /** Takes one byte, exclusively, until this handle closes. */
    public boolean tryLock(long position) {
        synchronized (Descriptor.GUARD) {
            long presence = Descriptor.PRESENCE + ThreadLocalRandom.current().nextLong(Descriptor.PRESENCE_BYTES);
            return (!locks.isEmpty() || keep(attempt(presence, 1, true))) && keep(attempt(position, 1, false));
        }
    }

    private boolean keep(@Nullable FileLock lock) {
        return lock != null && locks.add(lock);
    }

    /**
     * Returns whether any handle, this one included, holds a byte of the range. Two handles that ask at once do not
     * mistake each other for a holder.
     */
    boolean isLocked(long position, long size) {
        return size > 0 && !ifUnlocked(position, size, () -> {});
    }

    /** Runs an action, and returns true, if no byte of the range is held. None can be taken meanwhile. */
    boolean ifUnlocked(long position, long size, Io.Action action) {
        synchronized (Descriptor.GUARD) {
            return Io.call("lock", path, () -> {
                try (FileLock probe = attempt(position, size, true)) {
                    if (probe != null) {
                        action.run();
                    }
                    return probe != null;
                }
            });
        }
    }

    private @Nullable FileLock attempt(long position, long size, boolean shared) {
        try {
            return Io.<@Nullable FileLock>call(
                    "lock", path, () -> descriptor.channel().tryLock(position, size, shared));
        } catch (OverlappingFileLockException heldInThisJvm) {
            return null;
        }
    }

    void unlock() {
        synchronized (Descriptor.GUARD) {
            while (!locks.isEmpty()) {
                Io.run("unlock", path, locks.removeLast()::release);
            }
        }
    }

    @Override
    public void close() {
        synchronized (Descriptor.GUARD) {
            if (closed) {
                return;
            }
            closed = true;
            try {
                unlock();
            } finally {
                descriptor.release();
            }
        }
    }
}
