package io.offsieve.internal.memory;

import io.offsieve.internal.platform.Failures;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The only way that algorithms touch memory: little-endian words at byte offsets, updated atomically or with plain
 * stores. That choice is the whole difference between the thread-safe and the single-thread mode.
 *
 * <p>An operation starts with {@link #beginRead} or {@link #beginWrite}, and then reads plainly. The opaque read in
 * those two is a compiler barrier, so no word is carried over from an earlier call and a polling loop ends (see the
 * stress suite {@code PollingReaderEnds}). One barrier per operation, not one per word, lets the JIT share the
 * segment's checks between the words of a key, and hoist them out of a batch.
 */
public final class Words {
    private static final ValueLayout.OfLong PLAIN = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle ATOMIC =
            ValueLayout.JAVA_LONG.withOrder(ByteOrder.LITTLE_ENDIAN).varHandle();
    private static final VarHandle CLOSED;
    private static final int PAGE = 4096;

    static {
        try {
            CLOSED = MethodHandles.lookup().findVarHandle(Words.class, "closed", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final MemorySegment segment;
    private final boolean atomic;
    private final boolean readOnly;
    private final boolean constant;
    private @Nullable Thread soleWriter;

    private boolean closed;

    public Words(MemorySegment segment, Access access) {
        this.segment = segment;
        this.atomic = access == Access.SHARED;
        this.constant = access == Access.SEALED;
        this.readOnly = constant || access == Access.READ_ONLY;
    }

    public MemorySegment segment() {
        return segment;
    }

    public long bytes() {
        return segment.byteSize();
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    /** Whether no other thread can change the words. Reads then need no barrier, and no check for moved keys. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isUndisturbed() {
        return !atomic && (constant || soleWriter == Thread.currentThread());
    }

    public void beginRead() {
        requireOpen(isUndisturbed() ? closed : (boolean) CLOSED.getOpaque(this));
    }

    private static void requireOpen(boolean isClosed) {
        if (isClosed) {
            throw Failures.closed();
        }
    }

    /** Closing dismisses the sole writer, so that one test serves for both. */
    @SuppressWarnings("ReferenceEquality")
    public void beginWrite() {
        if (atomic) {
            beginRead();
        } else if (soleWriter != Thread.currentThread()) {
            becomeSoleWriter();
        }
    }

    private synchronized void becomeSoleWriter() {
        requireOpen(closed);
        if (readOnly) {
            throw new IllegalStateException(
                    constant ? "the filter is sealed, and so read-only" : "the filter is open read-only");
        }
        if (soleWriter != null) {
            throw new WrongThreadException("this single-thread filter is written by " + soleWriter);
        }
        soleWriter = Thread.currentThread();
    }

    /** Any alignment will do, so that a sealed filter can lie anywhere in a larger file. */
    public long get(long offset) {
        return segment.get(PLAIN, offset);
    }

    public byte getByte(long offset) {
        return segment.get(ValueLayout.JAVA_BYTE, offset);
    }

    /** A read that no later read passes. */
    public long getAcquire(long offset) {
        long value = get(offset);
        VarHandle.acquireFence();
        return value;
    }

    /** A read that passes no earlier read; it validates them. */
    public long getAfterReads(long offset) {
        VarHandle.acquireFence();
        return get(offset);
    }

    public void set(long offset, long value) {
        segment.set(PLAIN, offset, value);
    }

    /** A store that follows every earlier access, and precedes every later store. */
    public void setOrdered(long offset, long value) {
        VarHandle.releaseFence();
        set(offset, value);
        VarHandle.storeStoreFence();
    }

    /** A read that is ordered after this thread's atomic writes. Writers only: it needs alignment. */
    public long getVolatile(long offset) {
        return (long) ATOMIC.getVolatile(segment, offset);
    }

    /** A store that follows every earlier access. */
    public void setRelease(long offset, long value) {
        ATOMIC.setRelease(segment, offset, value);
    }

    /**
     * A store that follows every earlier store and precedes every later one. A journal needs the compiler to keep that
     * order so as to outlive a kill, and the processor to keep it so that readers can follow.
     */
    public void setBetweenStores(long offset, long value) {
        VarHandle.storeStoreFence();
        set(offset, value);
        VarHandle.storeStoreFence();
    }

    /** Replaces a value that the caller has just read; a sole writer cannot have been overtaken. */
    public boolean replace(long offset, long seen, long value) {
        if (atomic) {
            return ATOMIC.compareAndSet(segment, offset, seen, value);
        }
        set(offset, value);
        return true;
    }

    /** Sets bits. In shared memory, bits that are all set already cost no write, so the line stays shared. */
    public void or(long offset, long mask) {
        long seen = get(offset);
        if ((mask & ~seen) != 0 && !replace(offset, seen, seen | mask)) {
            orUnderContention(offset, mask);
        }
    }

    /**
     * Sets bits in two words, which may be one if the first mask is empty. Reading both first lets them share the
     * segment's checks, and one test for both is a branch that seldom goes wrong.
     */
    public void or(long offset, long mask, long otherOffset, long otherMask) {
        MemorySegment memory = segment;
        long seen = memory.get(PLAIN, offset);
        long otherSeen = memory.get(PLAIN, otherOffset);
        if (!atomic) {
            memory.set(PLAIN, offset, seen | mask);
            memory.set(PLAIN, otherOffset, otherSeen | otherMask);
        } else if (((mask & ~seen) | (otherMask & ~otherSeen)) != 0) {
            // The second write is ordered and takes the first along, which saves 1 ns of 15 (benchmark "bloom").
            if (!ATOMIC.weakCompareAndSetPlain(memory, offset, seen, seen | mask)) {
                orUnderContention(offset, mask);
            }
            if (!ATOMIC.compareAndSet(memory, otherOffset, otherSeen, otherSeen | otherMask)) {
                orUnderContention(otherOffset, otherMask);
            }
        }
    }

    /** Sets bits in a word at any alignment. Atomic operations need aligned words, so they take two. */
    public void orUnaligned(long offset, long mask) {
        if (atomic) {
            int shift = (int) offset * Byte.SIZE;
            or((offset + Long.BYTES - 1) & -Long.BYTES, mask >>> 1 >>> ~shift, offset & -Long.BYTES, mask << shift);
        } else {
            set(offset, get(offset) | mask);
        }
    }

    private void orUnderContention(long offset, long mask) {
        long _ = (long) ATOMIC.getAndBitwiseOr(segment, offset, mask);
    }

    public void and(long offset, long mask) {
        long seen;
        do {
            seen = get(offset);
        } while ((seen & ~mask) != 0 && !replace(offset, seen, seen & mask));
    }

    /** Adds, ordered against the stores before and after it, and returns the sum. */
    public long add(long offset, long delta) {
        if (atomic) {
            return (long) ATOMIC.getAndAdd(segment, offset, delta) + delta;
        }
        long sum = get(offset) + delta;
        setOrdered(offset, sum);
        return sum;
    }

    /**
     * Zeroes a range word by word, so that nobody sees half a word, and before any later access. Words that are zero
     * already are not written, which keeps their pages clean.
     */
    public void zero(long from, long to) {
        for (long offset = from; offset < to; offset += Long.BYTES) {
            if (get(offset) != 0) {
                set(offset, 0);
            }
        }
        VarHandle.fullFence();
    }

    /** Faults in every page, for writing too where the handle may write. */
    public void preTouch() {
        if (segment.isMapped()) {
            segment.load();
        }
        for (long offset = 0; !readOnly && offset < bytes(); offset += PAGE) {
            long _ = (long) ATOMIC.getAndAdd(segment, offset, 0L);
        }
    }

    public synchronized void close() {
        soleWriter = null;
        CLOSED.setVolatile(this, true);
    }
}
