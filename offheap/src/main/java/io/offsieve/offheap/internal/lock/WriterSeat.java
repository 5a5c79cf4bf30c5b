package io.offsieve.offheap.internal.lock;

import io.offsieve.internal.format.Control;
import io.offsieve.internal.memory.Region;
import io.offsieve.internal.memory.Words;

/** One handle's place among the {@link Writers} of a file. */
public final class WriterSeat {
    private final Writers writers;
    private final WriterLocks locks;
    private final Words control;
    private final DirtyMark mark;
    private final long id;

    WriterSeat(Writers writers, WriterLocks locks, Words control, DirtyMark mark, long id) {
        this.writers = writers;
        this.locks = locks;
        this.control = control;
        this.mark = mark;
        this.id = id;
    }

    public long id() {
        return id;
    }

    /** Returns false only if the writer will certainly never write again. */
    public boolean isAlive(long writer) {
        boolean outOfSight =
                !locks.coversFilterFile() && (writer == Region.UNTRACKED || locks.isEmpty() || locks.hasLostLockFile());
        return writer != Region.ABANDONED && (outOfSight || writers.showsLife(locks, writer));
    }

    /** Whether other content has been copied over the file since this handle joined. */
    public boolean wasOverwritten() {
        return mark.wasOverwritten();
    }

    /** Leaves the file marked dirty. Call it only once this handle can write no more. */
    public void leave() {
        try (locks) {
            if (id != Region.UNTRACKED) {
                control.replace(Control.WRITER_LOCK, id, Region.ABANDONED);
                control.replace(Control.WITNESS, id, 0);
            }
        }
    }

    /** Leaves, forces the file, and clears its dirty mark if no other writer is left. */
    public void leaveClean(LockableFile file) {
        leave();
        mark.clearIfLast(writers::areAllGone, file::force);
    }

    /** Gives up the locks and touches no page, for a file that has lost some. */
    public void abandon() {
        locks.close();
    }
}
