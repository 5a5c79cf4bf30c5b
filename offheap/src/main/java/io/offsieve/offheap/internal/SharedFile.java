package io.offsieve.offheap.internal;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's one set of channels on a file, counted. POSIX locks belong to the process, and closing any descriptor
 * of the file drops them all, so none is closed until the file's last filter is.
 */
final class SharedFile {
    private static final Map<Object, SharedFile> OPEN = new HashMap<>();
    // Locks lie far past the end of any file, where systems with mandatory locks block no reader.
    private static final long MODE_LOCK = 1L << 50;
    private static final long FIRST_TICKET_LOCK = MODE_LOCK + 1;

    private final Object key;
    private final Path path;
    private final List<FileChannel> channels = new ArrayList<>();
    private volatile FileChannel channel;
    private volatile @Nullable FileChannel appender;
    private int users;
    private @Nullable FileLock modeLock;
    private int writers;

    private SharedFile(Object key, Path path, FileChannel channel) {
        this.key = key;
        this.path = path;
        this.channel = channel;
    }

    static SharedFile acquire(Path path, boolean writable) {
        synchronized (OPEN) {
            SharedFile file = Io.call("open", path, () -> find(path, writable));
            file.users++;
            return file;
        }
    }

    private static SharedFile find(Path path, boolean writable) throws IOException {
        while (true) {
            BasicFileAttributes before = attributes(path);
            SharedFile known = OPEN.get(key(path, before));
            if (known != null && (!writable || known.appender != null)) {
                return known;
            }
            List<FileChannel> opened = new ArrayList<>();
            try {
                opened.add(
                        writable
                                ? FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)
                                : FileChannel.open(path));
                if (writable) {
                    opened.add(FileChannel.open(path, StandardOpenOption.APPEND));
                }
                BasicFileAttributes after = attributes(path);
                // The birth time tells a file from a successor that got its number.
                if (key(path, before).equals(key(path, after))
                        && before.creationTime().equals(after.creationTime())) {
                    known = OPEN.computeIfAbsent(key(path, after), key -> new SharedFile(key, path, opened.getFirst()));
                    known.channel = opened.getFirst();
                    known.appender = writable ? opened.getLast() : null;
                    return known;
                }
            } finally {
                if (known != null) {
                    known.channels.addAll(opened);
                } else {
                    closeAll(opened);
                }
            }
        }
    }

    private static BasicFileAttributes attributes(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new IOException(attributes.isDirectory() ? "it is a directory" : "it is not a regular file");
        }
        return attributes;
    }

    private static Object key(Path path, BasicFileAttributes attributes) throws IOException {
        return attributes.fileKey() != null ? attributes.fileKey() : path.toRealPath();
    }

    /** The same in every process that has this file open, and likely different for a copy of it. */
    int identity() {
        return key.hashCode();
    }

    boolean isAt(Path place) {
        return Io.call("open", place, () -> key.equals(key(place, attributes(place))));
    }

    long size() {
        return Io.shielded("read", path, channel::size);
    }

    MemorySegment map(boolean writable, long offset, long length, Arena arena) {
        FileChannel.MapMode mode = writable ? FileChannel.MapMode.READ_WRITE : FileChannel.MapMode.READ_ONLY;
        return Io.shielded("map", path, () -> channel.map(mode, offset, length, arena));
    }

    /** Appending never overwrites, so growers need no lock: at worst, racers leave the file a little too long. */
    void growTo(long size) {
        FileChannel end = Objects.requireNonNull(appender);
        Io.shielded("grow", path, () -> {
            Io.requireRoom(path, size - end.size());
            Io.appendZeros(end, size, () -> true);
            return size;
        });
    }

    void force() {
        Io.shielded("force", path, () -> {
            channel.force(false);
            return true;
        });
    }

    /** Joins the writers, unless that would put a sole writer beside another. Never waits. */
    synchronized boolean tryJoinWriters(boolean alone) {
        if (modeLock == null) {
            modeLock = tryLock(MODE_LOCK, 1, !alone);
        } else if (alone || !modeLock.isShared()) {
            return false;
        }
        writers += modeLock == null ? 0 : 1;
        return modeLock != null;
    }

    synchronized void leaveWriters() {
        if (--writers == 0) {
            unlock(Objects.requireNonNull(modeLock));
            modeLock = null;
        }
    }

    synchronized @Nullable FileLock tryLockTicket(long ticket) {
        return tryLock(FIRST_TICKET_LOCK + ticket, 1, false);
    }

    /** Whether any of these tickets is held, here or in another process. */
    synchronized boolean isAnyTicketHeld(long first, long count) {
        FileLock probe = tryLock(FIRST_TICKET_LOCK + first, count, true);
        if (probe != null) {
            unlock(probe);
        }
        return probe == null;
    }

    void unlock(FileLock lock) {
        Io.run("unlock", path, lock::release);
    }

    private @Nullable FileLock tryLock(long position, long size, boolean shared) {
        try {
            return Io.<@Nullable FileLock>call("lock", path, () -> channel.tryLock(position, size, shared));
        } catch (OverlappingFileLockException heldInThisJvm) {
            return null;
        }
    }

    void release() {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(key);
                Io.run("close", path, () -> closeAll(channels));
            }
        }
    }

    private static void closeAll(List<FileChannel> channels) throws IOException {
        for (FileChannel channel : channels) {
            channel.close();
        }
    }
}
