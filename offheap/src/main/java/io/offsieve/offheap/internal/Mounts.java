package io.offsieve.offheap.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Linux's table of mounts. The JDK's {@code FileStore} reads a copy that systemd's {@code ProcSubset=pid} hides. */
public final class Mounts {
    private Mounts() {}

    /** Returns the type of file system, such as "ext4", that holds a real path, or "" if that is not known. */
    public static String typeOf(Path realPath) {
        Map<String, String> types = typesByMountPoint();
        for (Path place = realPath; place != null; place = place.getParent()) {
            String type = types.get(escaped(place));
            if (type != null) {
                return type;
            }
        }
        return "";
    }

    /** Whether something is mounted on this very path. */
    public static boolean isMountPoint(Path realPath) {
        return typesByMountPoint().containsKey(escaped(realPath));
    }

    private static Map<String, String> typesByMountPoint() {
        Map<String, String> types = new LinkedHashMap<>();
        try {
            new String(Files.readAllBytes(Path.of("/proc/self/mountinfo")), UTF_8)
                    .lines()
                    .forEach(line -> types.put(field(line, 4), field(line.substring(line.indexOf(" - ")), 2)));
        } catch (IOException ignored) {
            // Other systems have no such table.
        }
        return types;
    }

    private static String field(String line, int index) {
        return line.split(" ", -1)[index];
    }

    private static String escaped(Path path) {
        return path.toString()
                .replace("\\", "\\134")
                .replace(" ", "\\040")
                .replace("\t", "\\011")
                .replace("\n", "\\012");
    }
}
