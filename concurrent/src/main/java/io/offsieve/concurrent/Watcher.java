package io.offsieve.concurrent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Looks at the paths in one directory at one interval. All watchers share a thread, which ends when none is left.
 *
 * <p>Publishing renames a file, which changes its directory. So while the directory stays as it is, one look at it
 * stands for the looks at its files. Some files are still looked at in turn, to find those that were overwritten in
 * place or lie on a file system that keeps no time for directories.
 */
final class Watcher {
    /** What follows one path. */
    interface Follower {
        void look();

        /** Whether it needs a look even if its directory has not changed. */
        boolean isRestless();
    }

    private record Key(Path directory, long intervalNanos) {}

    private static final System.Logger LOG = System.getLogger(ReloadingFilter.class.getName());
    // A file system may give two changes the same time if they are this close.
    private static final long COARSEST_CLOCK_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long NANOS_PER_SPARE_LOOK = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int MIN_SPARE_LOOKS = 32;
    private static final Map<Key, Watcher> ALL = new HashMap<>();
    private static final ScheduledThreadPoolExecutor THREAD = new ScheduledThreadPoolExecutor(
            1,
            Thread.ofPlatform()
                    .daemon()
                    .name("offsieve-reload")
                    .inheritInheritableThreadLocals(false)
                    .factory());

    static {
        THREAD.setRemoveOnCancelPolicy(true);
        THREAD.setKeepAliveTime(1, TimeUnit.SECONDS);
        THREAD.allowCoreThreadTimeOut(true);
    }

    private final Key key;
    private final List<Follower> followers = new CopyOnWriteArrayList<>();
    private final Future<?> schedule;
    private List<Object> seenVersion = List.of();
    private long changeSeenAt;
    private boolean settled;
    private long turn;

    private Watcher(Key key) {
        this.key = key;
        this.schedule = THREAD.scheduleWithFixedDelay(
                this::lookAround, key.intervalNanos, key.intervalNanos, TimeUnit.NANOSECONDS);
    }

    /** Starts to watch a path, and returns the action that stops it. */
    static Runnable watch(Path path, Duration interval, Follower follower) {
        Path absolute = path.toAbsolutePath();
        Key key = new Key(
                Objects.requireNonNullElse(absolute.getParent(), absolute), TimeUnit.NANOSECONDS.convert(interval));
        synchronized (ALL) {
            Watcher watcher = ALL.computeIfAbsent(key, Watcher::new);
            watcher.followers.add(follower);
            return () -> watcher.remove(follower);
        }
    }

    private void remove(Follower follower) {
        synchronized (ALL) {
            if (followers.remove(follower) && followers.isEmpty()) {
                schedule.cancel(false);
                ALL.remove(key);
            }
        }
    }

    private void lookAround() {
        List<Follower> present = List.copyOf(followers);
        long spareLooks = Math.max(MIN_SPARE_LOOKS, key.intervalNanos / NANOS_PER_SPARE_LOOK);
        boolean all = present.size() <= spareLooks || mayHaveChanged();
        for (int i = 0; i < present.size(); i++) {
            Follower follower = present.get(i);
            if (all || follower.isRestless() || Math.floorMod(i - turn, present.size()) < spareLooks) {
                try {
                    follower.look();
                } catch (RuntimeException | Error e) {
                    // One filter's failure must not end the watch over the others.
                    LOG.log(System.Logger.Level.ERROR, "checking a file in " + key.directory + " failed", e);
                }
            }
        }
        turn += spareLooks;
    }

    private boolean mayHaveChanged() {
        List<Object> version = version(key.directory);
        if (!version.equals(seenVersion)) {
            seenVersion = version;
            changeSeenAt = System.nanoTime();
            settled = false;
        }
        boolean wasSettled = settled;
        settled = System.nanoTime() - changeSeenAt > COARSEST_CLOCK_NANOS;
        return !wasSettled;
    }

    /** Returns what tells one state of a path from another, starting with the identity of its file. */
    static List<Object> version(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return List.of(
                    Objects.requireNonNullElse(file.fileKey(), file.creationTime()),
                    file.size(),
                    file.lastModifiedTime());
        } catch (IOException e) {
            return List.of(e.toString());
        }
    }
}
