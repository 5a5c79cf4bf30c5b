package io.offsieve.offheap.internal;

import io.offsieve.internal.Access;
import io.offsieve.internal.Control;
import io.offsieve.internal.Header;
import io.offsieve.internal.Words;
import java.lang.foreign.Arena;
import java.nio.channels.FileLock;
import org.jspecify.annotations.Nullable;

/**
 * One handle's place among the writers of a file. No step waits for another process, so one that is killed or
 * stopped at any point holds nobody up.
 *
 * <p>A writer draws a ticket from {@link Control#WRITERS} and locks that ticket's byte; the system frees the lock
 * when the writer dies. It then marks the file dirty, with this boot's id, and forces that mark before any key is
 * written. A file found dirty in another boot may have lost pages.
 *
 * <p>A writer that leaves reads the state, sees whether any ticket is still held, forces the file, and if none was,
 * clears the mark by compare-and-set. Marking draws a further ticket, so a newcomer either held its lock before the
 * state was read, or makes that compare-and-set fail.
 *
 * <p>A program drops its locks unawares if it opens and closes the file itself, say to copy it. So a writer counts
 * as dead only if its process is gone too, and {@link Control#WITNESS} names one live writer to ask that about.
 */
final class WriterSeat {
    private static final long DIRTY = 1;
    private static final long TICKET = 2;
    private static final long SOLE = Long.MIN_VALUE;
    private static final long TICKET_MASK = (1L << 31) - 1;

    private final SharedFile file;
    // A mapping of its own, since leaving outlasts the filter's.
    private final Arena arena = Arenas.open();
    private final Words control;
    private final FileLock ticketLock;
    private final long id;

    /** Returns null if a sole writer would meet another writer. */
    static @Nullable WriterSeat tryTake(SharedFile file, boolean alone) {
        if (!file.tryJoinWriters(alone)) {
            return null;
        }
        WriterSeat seat;
        try {
            seat = new WriterSeat(file, alone);
        } catch (RuntimeException e) {
            file.leaveWriters();
            throw e;
        }
        if (seat.agreesWithWitness()) {
            return seat;
        }
        file.unlock(seat.ticketLock);
        seat.release();
        return null;
    }

    private WriterSeat(SharedFile file, boolean alone) {
        this.file = file;
        this.control = new Words(file.map(true, 0, Header.FIXED_BYTES, arena), Access.SHARED);
        long ticket;
        FileLock lock;
        do {
            ticket = drawTicket(0);
            lock = file.tryLockTicket(ticket);
        } while (lock == null);
        this.ticketLock = lock;
        this.id = (alone ? SOLE : 0)
                | ticket << 32
                | Integer.toUnsignedLong(Host.tag(ProcessHandle.current(), file.identity()));
    }

    static boolean mayHaveLostWrites(Words header) {
        return (header.getAcquire(Control.WRITERS) & DIRTY) != 0 && header.get(Control.BOOT) != Host.BOOT;
    }

    private long drawTicket(long mark) {
        long state;
        do {
            state = control.getAcquire(Control.WRITERS);
        } while (!control.replace(Control.WRITERS, state, (state + TICKET) | mark));
        return (state >>> 1) & TICKET_MASK;
    }

    private boolean agreesWithWitness() {
        while (true) {
            long witness = control.getAcquire(Control.WITNESS);
            if (witness != 0 && isAlive(witness)) {
                return ((witness | id) & SOLE) == 0;
            }
            if (control.replace(Control.WITNESS, witness, id)) {
                return true;
            }
        }
    }

    void markDirty() {
        control.setOrdered(Control.BOOT, Host.BOOT);
        drawTicket(DIRTY);
        control.segment().force();
    }

    long id() {
        return id;
    }

    boolean isAlive(long writer) {
        return writer != Control.ABANDONED
                && (file.isAnyTicketHeld((writer >>> 32) & TICKET_MASK, 1)
                        || Host.isRunning((int) writer, file.identity()));
    }

    /** Call only once this handle can write no more. */
    void leave() {
        try {
            control.replace(Control.TURN, id, Control.ABANDONED);
            control.replace(Control.WITNESS, id, 0);
            file.unlock(ticketLock);
            long state = control.getAcquire(Control.WRITERS);
            long witness = control.getAcquire(Control.WITNESS);
            boolean last = !file.isAnyTicketHeld(0, Math.clamp(state >>> 1, 1, TICKET_MASK + 1))
                    && (witness == 0 || !isAlive(witness));
            file.force();
            // A seat that never marked the file must not clear the suspicion of an earlier boot.
            if (last && !mayHaveLostWrites(control) && control.replace(Control.WRITERS, state, state & ~DIRTY)) {
                control.segment().force();
            }
        } finally {
            release();
        }
    }

    private void release() {
        Arenas.close(arena);
        file.leaveWriters();
    }
}
