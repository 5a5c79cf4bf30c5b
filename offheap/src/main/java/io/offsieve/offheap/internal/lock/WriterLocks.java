package io.offsieve.offheap.internal.lock;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The locks by which the writers of one filter see each other: a byte for a sole writer, followed by a byte for each
 * ticket. They are kept twice. Those on the filter's file reach writers that know it by another name. Those in the
 * {@link LockFile} outlast a program that opens and closes the filter's file itself. A byte counts as held if it is
 * held in either.
 */
final class WriterLocks implements AutoCloseable {
    private static final long SOLE_BYTE_OF_FILTER_FILE = 1L << 50;

    private record Row(LockableFile file, long soleByte) {
        long ticketByte(long ticket) {
            return soleByte + 1 + ticket;
        }
    }

    private final Place place;
    private final @Nullable LockableFile filterFile;
    private final @Nullable LockFile lockFile;
    private final List<Row> rows = new ArrayList<>();

    /**
     * Takes over the closing of the lock file.
     *
     * @param filterFile is null if its locks are the caller's to use
     */
    WriterLocks(Place place, @Nullable LockableFile filterFile, @Nullable LockFile lockFile) {
        this.place = place;
        this.filterFile = filterFile == null ? null : filterFile.duplicate();
        this.lockFile = lockFile;
        if (this.filterFile != null) {
            rows.add(new Row(this.filterFile, SOLE_BYTE_OF_FILTER_FILE));
        }
        if (lockFile != null) {
            rows.add(new Row(lockFile.file(), LockFile.sectionOf(place)));
        }
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    boolean coversFilterFile() {
        return filterFile != null;
    }

    boolean tryLockSole() {
        return rows.stream().allMatch(row -> row.file.tryLock(row.soleByte));
    }

    boolean tryLockTicket(long ticket) {
        return rows.stream().allMatch(row -> row.file.tryLock(row.ticketByte(ticket)));
    }

    boolean isSoleHeld() {
        return rows.stream().anyMatch(row -> row.file.isLocked(row.soleByte, 1));
    }

    boolean isAnyTicketHeld(long first, long count) {
        return rows.stream().anyMatch(row -> row.file.isLocked(row.ticketByte(first), count));
    }

    /** Whether a ticket is held by a writer, and does not just seem so since some program locks the whole file. */
    boolean isAnyTicketCertainlyHeld(long count) {
        return rows.stream()
                .anyMatch(
                        row -> row.file.isLocked(row.ticketByte(0), count) && !row.file.isLocked(row.soleByte - 1, 1));
    }

    boolean hasLostLockFile() {
        return lockFile != null && !lockFile.file().isAtItsPath();
    }

    boolean hasWriterOfAnotherFile() {
        return lockFile != null && lockFile.hasWriterOfAnotherFile(place);
    }

    @Override
    public void close() {
        try (filterFile) {
            if (lockFile != null) {
                lockFile.close();
            }
        }
    }
}
