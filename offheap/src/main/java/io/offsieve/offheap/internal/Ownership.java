package io.offsieve.offheap.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Opens a new file to the same users as an existing one. */
public final class Ownership {
    private static final int MEMBERS_FIELD = 3;
    private static final int GROUP_ID_FIELD = 2;
    private static final int PRIMARY_GROUP_FIELD = 3;

    private Ownership() {}

    /**
     * Copies the permissions that a mask such as "r--r--r--" allows, and the owner and group as far as this user may.
     *
     * @return who can read the model and not the file, if anyone
     */
    public static Optional<String> copy(Path model, Path file, String mask) throws IOException {
        PosixFileAttributeView view =
                Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
        if (view == null) {
            return Optional.empty();
        }
        PosixFileAttributes wanted = Files.readAttributes(model, PosixFileAttributes.class);
        Set<PosixFilePermission> permissions = PosixFilePermissions.fromString(mask);
        permissions.retainAll(wanted.permissions());
        view.setPermissions(permissions);
        try {
            view.setGroup(wanted.group());
            view.setOwner(wanted.owner());
        } catch (FileSystemException ignored) {
            // Only root may give a file away. What did change is read back below.
        }
        return whoIsShutOut(wanted, view.readAttributes());
    }

    private static Optional<String> whoIsShutOut(PosixFileAttributes before, PosixFileAttributes after) {
        if (before.permissions().contains(OTHERS_READ)) {
            return Optional.empty();
        }
        String owner = before.owner().getName();
        String group = before.group().getName();
        boolean groupReads = before.permissions().contains(GROUP_READ);
        if (groupReads && !after.group().equals(before.group())) {
            return Optional.of("group " + group);
        }
        boolean ownerReads =
                after.owner().equals(before.owner()) || owner.equals("root") || (groupReads && isMember(owner, group));
        return ownerReads ? Optional.empty() : Optional.of("owner " + owner);
    }

    /** The JDK has no call for this. An account that the local tables lack counts as no member. */
    private static boolean isMember(String user, String group) {
        return entry("/etc/group", group)
                .filter(found -> List.of(found[MEMBERS_FIELD].split(",", -1)).contains(user)
                        || entry("/etc/passwd", user)
                                .filter(account -> account[PRIMARY_GROUP_FIELD].equals(found[GROUP_ID_FIELD]))
                                .isPresent())
                .isPresent();
    }

    private static Optional<String[]> entry(String table, String name) {
        try (Stream<String> lines = Files.lines(Path.of(table), ISO_8859_1)) {
            return lines.map(line -> line.split(":", -1))
                    .filter(fields -> fields.length > MEMBERS_FIELD && fields[0].equals(name))
                    .findFirst();
        } catch (IOException noTable) {
            return Optional.empty();
        }
    }
}
