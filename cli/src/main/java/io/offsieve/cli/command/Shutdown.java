package io.offsieve.cli.command;

import io.offsieve.MembershipFilter;

/**
 * Closes filters when a signal ends the process, which is how a long pipe usually ends. A file that was left open for
 * writing would be distrusted after the next reboot.
 */
public final class Shutdown {
    private static volatile boolean begun;

    private Shutdown() {}

    static <F extends MembershipFilter> F closes(F filter) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            begun = true;
            filter.close();
        }));
        return filter;
    }

    /** Returns whether filters are being closed, after which a command's failure is expected and needs no message. */
    public static boolean hasBegun() {
        return begun;
    }
}
