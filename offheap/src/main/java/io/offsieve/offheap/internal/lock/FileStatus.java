package io.offsieve.offheap.internal.lock;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;

/**
 * What one {@code stat} call says of a file.
 *
 * @param key is equal for two names of one file, for as long as that file exists
 * @param inode is 0 on systems that have none, as is {@code device}
 * @param created is the time of the last change where the file system keeps no birth time
 */
public record FileStatus(
        Object key, long device, long inode, int links, long size, FileTime created, FileTime modified, Type type) {
    private static final String BASIC = "fileKey,size,creationTime,lastModifiedTime,isRegularFile,isDirectory";

    /** What a name stands for. */
    public enum Type {
        FILE,
        DIRECTORY,
        OTHER
    }

    public static FileStatus of(Path path, LinkOption... options) throws IOException {
        boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        Map<String, Object> found = Files.readAttributes(path, unix ? "unix:dev,ino,nlink," + BASIC : BASIC, options);
        Object key = found.get("fileKey");
        Type unlessFile = Boolean.TRUE.equals(found.get("isDirectory")) ? Type.DIRECTORY : Type.OTHER;
        return new FileStatus(
                key != null ? key : path.toRealPath(),
                (Long) found.getOrDefault("dev", 0L),
                (Long) found.getOrDefault("ino", 0L),
                (Integer) found.getOrDefault("nlink", 1),
                (Long) found.getOrDefault("size", 0L),
                (FileTime) Objects.requireNonNull(found.get("creationTime")),
                (FileTime) Objects.requireNonNull(found.get("lastModifiedTime")),
                Boolean.TRUE.equals(found.get("isRegularFile")) ? Type.FILE : unlessFile);
    }

    public FileStatus requireRegularFile() throws IOException {
        if (type != Type.FILE) {
            throw new IOException(type == Type.DIRECTORY ? "it is a directory" : "it is not a regular file");
        }
        return this;
    }

    /**
     * Returns whether both describe one file. The birth time tells it from a later file that was given the same inode
     * number.
     */
    boolean isSameFileAs(FileStatus later) {
        return key.equals(later.key)
                && (created.equals(later.created) || !(showsBirthTime() || later.showsBirthTime()));
    }

    /** Whether {@link #created} is certainly a birth time. */
    boolean showsBirthTime() {
        return !created.equals(modified);
    }
}
