package io.offsieve.internal.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** The machine's clocks. Tests override them, since they cannot step the real ones. */
public class HostClocks {
    public static final HostClocks REAL = new HostClocks();

    private static final String BOOT_NAME = readBootName();

    protected HostClocks() {}

    /** The time of day, which an operator or a time service can step. */
    public long wallMillis() {
        return System.currentTimeMillis();
    }

    /** Never steps, but stands still while the machine sleeps. */
    public long monotonicMillis() {
        return Math.floorDiv(System.nanoTime(), 1_000_000);
    }

    /** Never steps, and on Linux counts sleep too. It reads a file, and is exact only to 10 ms. */
    public long uptimeMillis() {
        try {
            String uptime = Files.readString(Path.of("/proc/uptime"));
            return Math.round(
                    Double.parseDouble(uptime.substring(0, uptime.indexOf(' '))) * TimeUnit.SECONDS.toMillis(1));
        } catch (IOException | IndexOutOfBoundsException | NumberFormatException notLinux) {
            return monotonicMillis();
        }
    }

    /** Equal in two processes only if their uptimes count from the same instant. */
    public String bootName() {
        return BOOT_NAME;
    }

    private static String readBootName() {
        // A time namespace shifts the uptime of the processes in it.
        Path offsets = Path.of("/proc/self/timens_offsets");
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
                    + (Files.exists(offsets) ? Files.readString(offsets) : "");
        } catch (IOException hiddenOrNotLinux) {
            return UUID.randomUUID().toString();
        }
    }
}
