package io.offsieve.offheap.internal;

import io.offsieve.Keys;
import io.offsieve.internal.Bits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;

/** What identifies this boot of the machine, and a process in it. */
final class Host {
    /** Changes when the machine restarts, and with it the page cache. */
    static final long BOOT = Keys.utf8(bootName());

    private static final int PID_BITS = 22;

    private Host() {}

    private static String bootName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id"));
        } catch (IOException notLinux) {
            // Failing that too, a random name trusts nothing that was left open.
            return ProcessHandle.of(1)
                    .flatMap(first -> first.info().startInstant())
                    .map(Instant::toString)
                    .orElseGet(() -> UUID.randomUUID().toString());
        }
    }

    /** A process's id, with 10 bits that tell it from a later one of that id, and one file from another. */
    static int tag(ProcessHandle process, int file) {
        long started = process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
        return (int) (Keys.of(started, file) << PID_BITS | (process.pid() & Bits.low(PID_BITS)));
    }

    static boolean isRunning(int tag, int file) {
        // A killed process that its parent has not yet collected still has an id, but no command line.
        return ProcessHandle.of(tag & Bits.low(PID_BITS))
                .filter(process -> process.info().commandLine().isPresent() && tag(process, file) == tag)
                .isPresent();
    }
}
