package io.offsieve.offheap.internal;

import io.offsieve.Keys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A hidden directory beside a target, in which its next content is made. Its owner holds a lock in it, so the next
 * one to stage that target can tell what a killed process left, and removes it.
 */
final class Staging implements AutoCloseable {
    private static final String LOCK = "lock";

    private final Path target;
    private final Path directory;
    private final FileChannel lock;

    Staging(Path target) throws IOException {
        this.target = target;
        String prefix = ".offsieve-" + Long.toHexString(Keys.utf8(String.valueOf(target.getFileName()))) + "-";
        removeAbandoned(directoryOf(target), prefix);
        this.directory = Files.createTempDirectory(
                directoryOf(target), prefix + ProcessHandle.current().pid() + "-");
        this.lock = FileChannel.open(file(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        lock.tryLock();
    }

    static Path directoryOf(Path file) {
        return Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file);
    }

    Path file(String name) {
        return directory.resolve(name);
    }

    /** Gives a finished file the target's name, unless that is taken. */
    boolean link(Path finished) throws IOException {
        try {
            Files.createLink(target, finished);
        } catch (FileAlreadyExistsException lostTheRace) {
            return false;
        }
        forceDirectory();
        return true;
    }

    /** The new file, which is sealed, can be read by those who could read the old one, and no others. */
    void replace(Path finished) throws IOException {
        if (Files.isRegularFile(target)
                && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(target);
            permissions.retainAll(PosixFilePermissions.fromString("r--r--r--"));
            Files.setPosixFilePermissions(finished, permissions);
        }
        Files.move(finished, target, StandardCopyOption.ATOMIC_MOVE);
        forceDirectory();
    }

    private void forceDirectory() throws IOException {
        try (FileChannel parent = FileChannel.open(directoryOf(target))) {
            parent.force(true);
        } catch (AccessDeniedException ignored) {
            // Windows cannot open a directory, nor can a user who may write to it but not list it.
        }
    }

    private static void removeAbandoned(Path parent, String prefix) throws IOException {
        try (DirectoryStream<Path> found = Files.newDirectoryStream(parent, prefix + "*-*")) {
            for (Path directory : found) {
                removeIfAbandoned(
                        directory, String.valueOf(directory.getFileName()).substring(prefix.length()));
            }
        } catch (AccessDeniedException ignored) {
            // A directory that cannot be listed can still take a new file.
        }
    }

    // The process id covers the moment before the lock is taken; the lock covers owners in other containers.
    private static void removeIfAbandoned(Path directory, String owner) {
        try {
            if (Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
                    && ProcessHandle.of(Long.parseLong(owner.substring(0, owner.indexOf('-'))))
                            .isEmpty()) {
                try (FileChannel lock = FileChannel.open(
                        directory.resolve(LOCK),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE,
                        LinkOption.NOFOLLOW_LINKS)) {
                    if (lock.tryLock() != null) {
                        remove(directory);
                    }
                }
            }
        } catch (IOException | UncheckedIOException | NumberFormatException | OverlappingFileLockException ignored) {
            // Someone else is removing it, or it is not ours to remove.
        }
    }

    private static void remove(Path directory) throws IOException {
        try (Stream<Path> tree = Files.walk(directory)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            remove(directory);
        }
    }
}
