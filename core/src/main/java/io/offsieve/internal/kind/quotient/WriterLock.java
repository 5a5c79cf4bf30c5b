package io.offsieve.internal.kind.quotient;

import io.offsieve.FilterFileException;
import io.offsieve.internal.filter.Versions;
import io.offsieve.internal.format.Control;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Region;
import io.offsieve.internal.memory.Words;
import java.util.concurrent.locks.LockSupport;

/** A lock in the header that names its holder, so that it can be taken from one that is known to be dead. */
final class WriterLock {
    private static final int SPINS = 256;
    private static final long CHECK_NANOS = 2_000_000;
    private static final long PATIENCE_NANOS = 10_000_000_000L;

    private final Words control;
    private final Region region;
    private final long self;

    WriterLock(StoredFilter stored) {
        this.control = stored.control();
        this.region = stored.region();
        this.self = control.isReadOnly() ? 0 : region.writerId();
    }

    void take() {
        Versions.yieldToCopy(control);
        if (control.get(Control.WRITER_LOCK) != 0 || !control.replace(Control.WRITER_LOCK, 0, self)) {
            await();
        }
    }

    /** Takes the turn if it is free or its holder is dead. */
    boolean tryTake() {
        long holder = control.getVolatile(Control.WRITER_LOCK);
        return (holder == 0 || !region.isAlive(holder)) && control.replace(Control.WRITER_LOCK, holder, self);
    }

    private void await() {
        long start = System.nanoTime();
        long checked = start;
        for (long tries = 0;
                control.getVolatile(Control.WRITER_LOCK) != 0 || !control.replace(Control.WRITER_LOCK, 0, self);
                tries++) {
            if (tries < SPINS) {
                Thread.onSpinWait();
                continue;
            }
            LockSupport.parkNanos(1_000);
            long now = System.nanoTime();
            if (now - checked > CHECK_NANOS) {
                checked = now;
                if (tryTake()) {
                    return;
                }
                if (now - start > PATIENCE_NANOS) {
                    throw new FilterFileException(
                            region.name() + " has been held for 10 s by a writer that is paused in"
                                    + " mid-change; nothing was changed. Resume or end that writer");
                }
            }
        }
    }

    void give() {
        control.setRelease(Control.WRITER_LOCK, 0);
    }
}
