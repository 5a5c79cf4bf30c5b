package io.offsieve.concurrent;

import io.offsieve.FilterFileException;
import io.offsieve.FilterInfo;
import io.offsieve.FilterStats;
import io.offsieve.MembershipFilter;
import io.offsieve.offheap.OffHeap;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows a path through its replacements by {@link OffHeap#publish}. A replacement is opened, verified and
 * brought into memory off the look-up path; one that fails is reported, and the old filter keeps serving.
 *
 * <p>A look-up takes no lock, makes no system call and counts no reference. It does not even use an ordered read
 * (benchmark "reload"), so a thread in a tight loop may ask the old filter until the next check closes it. It then
 * gets the JDK's "closed" exception, never a crash, and asks the new one.
 */
public final class ReloadingFilter implements MembershipFilter {
    private static final System.Logger LOG = System.getLogger(ReloadingFilter.class.getName());

    /** The final field makes a racy read of it safe. */
    private record Served(MembershipFilter filter) {}

    private final Path path;
    private final Consumer<? super RuntimeException> onRefusal;
    private volatile MembershipFilter current;
    private Served served;
    private final AtomicLong reloads = new AtomicLong();
    private final AtomicLong refusals = new AtomicLong();
    private @Nullable MembershipFilter retired;
    private List<Object> seenVersion;
    private Object servedFile;
    private boolean unreadable;
    private boolean closed;

    private ReloadingFilter(Path path, Consumer<? super RuntimeException> onRefusal) {
        this.path = path;
        this.onRefusal = onRefusal;
        this.seenVersion = version(path);
        this.servedFile = seenVersion.getFirst();
        this.served = new Served(load(path));
        this.current = served.filter;
    }

    /** Opens a path and checks it every 200 ms, on a daemon thread. Refusals go to the system logger. */
    public static ReloadingFilter open(Path path) {
        return open(
                path,
                Duration.ofMillis(200),
                refusal -> LOG.log(System.Logger.Level.WARNING, "kept the old filter: " + refusal.getMessage()));
    }

    /** Opens a path and checks it at an interval, on a daemon thread that also reports each refusal. */
    public static ReloadingFilter open(Path path, Duration interval, Consumer<? super RuntimeException> onRefusal) {
        if (!interval.isPositive()) {
            throw new IllegalArgumentException("interval must be positive, but is " + interval);
        }
        ReloadingFilter filter = new ReloadingFilter(path, onRefusal);
        Thread.ofPlatform().daemon().name("offsieve-reload").start(() -> filter.watch(interval));
        return filter;
    }

    /** Opens a path with no thread of its own; the caller runs {@link #reload()}. */
    public static ReloadingFilter openUnwatched(Path path, Consumer<? super RuntimeException> onRefusal) {
        return new ReloadingFilter(path, onRefusal);
    }

    /** Checks the path now, and returns whether a new filter went into service. */
    public synchronized boolean reload() {
        closeRetired();
        List<Object> version = version(path);
        // Writes to an unsealed file change its time, but the mapping shows them already.
        boolean mapped = !current.info().sealed() && version.getFirst().equals(servedFile);
        boolean seen = version.equals(seenVersion);
        if (closed || mapped || (seen && !unreadable)) {
            return false;
        }
        unreadable = false;
        seenVersion = version;
        try {
            MembershipFilter next = load(path);
            retired = current;
            served = new Served(next);
            current = next;
            reloads.incrementAndGet();
            servedFile = version.getFirst();
            return true;
        } catch (FilterFileException e) {
            // Damage stays, but an I/O error such as a missing permission may pass; so try again, quietly.
            unreadable = e.getCause() instanceof IOException;
            if (!seen) {
                refusals.incrementAndGet();
                onRefusal.accept(e);
            }
            return false;
        }
    }

    /** Returns how many replacements went into service. */
    public long reloads() {
        return reloads.get();
    }

    /** Returns how many replacements were refused. */
    public long refusals() {
        return refusals.get();
    }

    private static MembershipFilter load(Path path) {
        MembershipFilter filter = Filters.openReadOnly(OffHeap.file(path));
        filter.preTouch();
        return filter;
    }

    private static List<Object> version(Path path) {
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

    private synchronized void watch(Duration interval) {
        while (!closed) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, interval.toNanos());
                reload();
            } catch (InterruptedException e) {
                return;
            } catch (RuntimeException | InternalError e) {
                LOG.log(System.Logger.Level.ERROR, "checking " + path + " failed", e);
            }
        }
    }

    private void closeRetired() {
        if (retired != null) {
            retired.close();
            retired = null;
        }
    }

    @Override
    public boolean mightContain(long key) {
        MembershipFilter filter = served.filter;
        try {
            return filter.mightContain(key);
        } catch (IllegalStateException e) {
            requireReplaced(filter, e);
            return mightContain(key);
        }
    }

    @Override
    public boolean mightContain(String text) {
        MembershipFilter filter = served.filter;
        try {
            return filter.mightContain(text);
        } catch (IllegalStateException e) {
            requireReplaced(filter, e);
            return mightContain(text);
        }
    }

    /** One filter answers the whole batch. */
    @Override
    public int select(long[] keys, int offset, int count, int[] hits) {
        MembershipFilter filter = served.filter;
        try {
            return filter.select(keys, offset, count, hits);
        } catch (IllegalStateException e) {
            requireReplaced(filter, e);
            return select(keys, offset, count, hits);
        }
    }

    /** One filter answers the whole batch. */
    @Override
    public int select(String[] texts, int offset, int count, int[] hits) {
        MembershipFilter filter = served.filter;
        try {
            return filter.select(texts, offset, count, hits);
        } catch (IllegalStateException e) {
            requireReplaced(filter, e);
            return select(texts, offset, count, hits);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void requireReplaced(MembershipFilter asked, IllegalStateException failure) {
        if (asked == current) {
            throw failure;
        }
    }

    @Override
    public synchronized FilterInfo info() {
        return current.info();
    }

    @Override
    public synchronized FilterStats computeStats() {
        return current.computeStats();
    }

    @Override
    public synchronized long writeTo(OutputStream out) {
        return current.writeTo(out);
    }

    @Override
    public synchronized void preTouch() {
        current.preTouch();
    }

    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
        closeRetired();
        current.close();
    }
}
