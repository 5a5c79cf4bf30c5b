package io.offsieve.internal.kind.grant;

import io.offsieve.FilterClock;
import io.offsieve.FilterFileException;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.memory.Words;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/**
 * The table of a deduplicator or a cap in a file of format 1, which cannot be converted: a slot does not hold enough of its
 * hash. It counts grants per key and time slice, for one limit, and it cannot grow.
 *
 * <pre>
 * clock:  | slice + 1: 42 bits | epoch: 22 |
 * bucket: | 4 overflow hints of 16 bits | 7 slots |
 * slot:   | epoch: 22 | fingerprint | count |
 * </pre>
 *
 * <p><b>Time.</b> Writers push one shared clock forward. Its epoch rises with the slices, but by no more than it
 * takes to expire everything, so no idleness can wrap it. Each step also clears the expired slots of a few buckets,
 * and all are visited four times before an epoch's number returns. Otherwise expired slots are simply reused.
 *
 * <p><b>Within an epoch</b> nothing expires, so slots only go from free to taken and older counts never rise. Every
 * caller for a key probes the same buckets in order, and aims at the first slot that is free or is this key's for
 * this epoch. Racers therefore aim at the same word, and one compare-and-set decides among them.
 *
 * <p><b>Across epochs</b> racers can disagree on what is free. So a caller reads the clock again after its
 * compare-and-set. If it is unchanged, every caller of a later epoch starts later still and counts this grant. If
 * not, one of them may have missed it: the caller takes it back and starts over in the new epoch. Whoever was refused
 * for that passing grant loses nothing, since the last to take one back sees no other and gets it. A retry means that
 * another caller succeeded or time moved on, so all this is lock-free. It replaces the rescan and second
 * compare-and-set of Purcell and Harris (2005), which must cope with deletion at any moment.
 *
 * <p><b>Probing</b> cannot stop at a free slot, which may have been taken when a key went past it. A writer that
 * passes a bucket first stamps one of its hints with the epoch, and probes go on while that hint is live.
 *
 * <p>A killed writer leaves at most a grant that nobody received.
 */
final class Format1Table implements Grants {
    private static final int PAYLOAD = Format1Layout.PAYLOAD_BITS;
    private static final int EPOCH_BITS = Long.SIZE - PAYLOAD;
    private static final long EPOCHS = 1L << EPOCH_BITS;
    private static final long SWEEP_EPOCHS = EPOCHS / 4;
    private static final int MAX_PROBES = 128;
    private static final int HINT_MASK = 0xFFFF;
    // Keeps an untouched hint from looking live in the first epochs.
    private static final int HINT_BIAS = 0x8000;
    private static final int TARGET_BITS = 40;

    /** The hints of every bucket are aged once in this many epochs, long before an unused one would look live. */
    private static final long HINT_EPOCHS = 1 << 14;

    /** The share of the slots that are live at capacity, with a window and without. */
    private static final double WINDOW_LOAD = 0.68;

    private static final double LASTING_LOAD = 0.8;

    private final StoredFilter stored;
    private final Format1Layout layout;
    private final Words words;
    private final InstantSource time;
    private final long buckets;
    private final long clockAt;
    private final long sliceMillis;
    private final int slices;
    private final long countMask;
    private final long fingerprintMask;
    private final int probes;

    Format1Table(StoredFilter stored, Format1Layout layout) {
        this.stored = stored;
        this.layout = layout;
        this.words = stored.body();
        this.time = stored.clock();
        this.buckets = layout.buckets();
        this.clockAt = layout.clockAt();
        this.sliceMillis = layout.sliceMillis();
        this.slices = layout.slices();
        this.countMask = Bits.low(layout.countBits());
        this.fingerprintMask = Bits.low(PAYLOAD) & ~countMask;
        this.probes = (int) Math.min(MAX_PROBES, buckets);
    }

    /** A moment of this table is a reading in milliseconds. */
    @Override
    public long peek() {
        return slices == 0 ? -1 : Math.max(0, time.millis());
    }

    /** Returns what the clock word should be at this time. */
    private long advanced(long clock, long millis) {
        long known = clock >>> EPOCH_BITS;
        if (millis < known * sliceMillis) {
            return clock;
        }
        long slice = millis / sliceMillis + 1;
        if (slice >>> PAYLOAD != 0) {
            throw new IllegalStateException("the clock reads " + millis + ", which is too large to be milliseconds");
        }
        return slice << EPOCH_BITS | ((clock + Math.min(slice - known, slices + 1L)) & (EPOCHS - 1));
    }

    @Override
    public long tick() {
        long millis = peek();
        for (long clock = words.getVolatile(clockAt);
                advanced(clock, millis) != clock;
                clock = words.getVolatile(clockAt)) {
            moveClock(clock, advanced(clock, millis));
        }
        return millis;
    }

    @Override
    public void clear() {
        long clock;
        do {
            clock = words.getVolatile(clockAt);
        } while (!moveClock(clock, (clock & -EPOCHS) | ((clock + slices + 1) & (EPOCHS - 1))));
    }

    private boolean moveClock(long clock, long next) {
        if (!words.replace(clockAt, clock, next)) {
            return false;
        }
        for (long epoch = clock; ((epoch ^ next) & (EPOCHS - 1)) != 0; epoch++) {
            for (long line = shareAt(epoch, SWEEP_EPOCHS, 0);
                    line < shareAt(epoch, SWEEP_EPOCHS, 1);
                    line += Limits.LINE) {
                sweep(line);
            }
            for (long line = shareAt(epoch, HINT_EPOCHS, 0);
                    line < shareAt(epoch, HINT_EPOCHS, 1);
                    line += Limits.LINE) {
                ageHints(line);
            }
        }
        return true;
    }

    /** Where an epoch's share of the buckets starts, or with an end of 1, where it ends. */
    private long shareAt(long epoch, long cycle, int end) {
        return Math.min(buckets, ((epoch & (cycle - 1)) + end) * Math.ceilDiv(buckets, cycle)) * Limits.LINE;
    }

    /** Makes each expired hint one that has only just expired. */
    private void ageHints(long line) {
        long hints = words.get(line);
        long clock = words.getAfterReads(clockAt);
        long aged = hints;
        for (int shift = 0; shift < Long.SIZE; shift += Short.SIZE) {
            if (((clock + HINT_BIAS - (hints >>> shift)) & HINT_MASK) > slices) {
                aged = (aged & ~((long) HINT_MASK << shift)) | ((clock + HINT_BIAS - slices - 1) & HINT_MASK) << shift;
            }
        }
        words.replace(line, hints, aged);
    }

    private void sweep(long line) {
        for (long at = line + Long.BYTES; at < line + Limits.LINE; at += Long.BYTES) {
            long slot = words.get(at);
            if (slot != 0 && age(slot, words.getAfterReads(clockAt)) > slices) {
                words.replace(at, slot, 0);
            }
        }
    }

    private static long age(long slot, long clock) {
        return ((clock << PAYLOAD | Bits.low(PAYLOAD)) - slot) >>> PAYLOAD;
    }

    /** Returns 1 or 0, without a branch. */
    private int isFree(long slot, long clock) {
        return (int) ((slices - age(slot, clock)) >>> 63) | Bits.oneIfZero(slot);
    }

    /** Never zero, so that a zero slot is free. */
    private long fingerprint(long hash) {
        return Math.max(hash & fingerprintMask, countMask + 1);
    }

    private long home(long hash) {
        return Mix.scale(hash, buckets) * Limits.LINE;
    }

    private long next(long line, long hash) {
        long next = line + (1 + Mix.scale(Mix.next(hash), buckets - 1)) * Limits.LINE - clockAt;
        return next + (clockAt & (next >> 63));
    }

    /** Taken from the fingerprint's top, which no count reaches. */
    private static int hintShift(long hash) {
        return (int) (hash >>> (PAYLOAD - 6)) & 48;
    }

    private static long hintAge(long hints, long hash, long clock) {
        return (clock + HINT_BIAS - (hints >>> hintShift(hash))) & HINT_MASK;
    }

    @Override
    public long touch(long hash) {
        return words.get(home(hash));
    }

    /**
     * Returns the key's grants above {@link #TARGET_BITS}. For a writer those leave out the present epoch's, and the
     * low bits hold the offset of the slot to aim at, or 0 if there is none.
     */
    private long scan(long hash, long clock, boolean forWriting) {
        long fingerprint = fingerprint(hash);
        long grants = 0;
        long target = 0;
        long line = home(hash);
        for (int left = probes; left > 0; left--, line = next(line, hash)) {
            int usable = 0;
            for (int i = 1; i <= Format1Layout.SLOTS; i++) {
                long slot = words.get(line + (long) i * Long.BYTES);
                usable |= isFree(slot, clock) << i;
                if ((slot & fingerprintMask) == fingerprint) {
                    long age = age(slot, clock);
                    if (forWriting && age == 0) {
                        usable |= 1 << i;
                    } else if (age <= slices) {
                        grants += slot & countMask;
                    }
                }
            }
            if (target == 0 && usable != 0) {
                target = line + (long) Integer.numberOfTrailingZeros(usable) * Long.BYTES;
            }
            if ((target != 0 || !forWriting) && hintAge(words.get(line), hash, clock) > slices) {
                break;
            }
        }
        return Math.min(grants, countMask) << TARGET_BITS | target;
    }

    @Override
    public boolean holds(long hash, long millis) {
        return count(hash, millis) > 0;
    }

    @Override
    public boolean isUnderLimits(long hash, int limit, long millis) {
        return count(hash, millis) < limit;
    }

    @Override
    public int count(long hash, long millis) {
        while (true) {
            long clock = words.getAcquire(clockAt);
            long grants = scan(hash, advanced(clock, millis), false) >>> TARGET_BITS;
            if (words.getAfterReads(clockAt) == clock) {
                return (int) grants;
            }
        }
    }

    @Override
    public int tryGrant(long hash, int limit, long millis) {
        while (true) {
            long clock = words.getVolatile(clockAt);
            long found = scan(hash, clock, true);
            long older = found >>> TARGET_BITS;
            long target = found & Bits.low(TARGET_BITS);
            if (older >= limit) {
                return REFUSED;
            }
            if (target == 0) {
                if (words.getAfterReads(clockAt) == clock) {
                    return NO_ROOM;
                }
                continue;
            }
            long empty = clock << PAYLOAD | fingerprint(hash);
            long seen = words.get(target);
            boolean own = (seen & ~countMask) == empty;
            if (own && older + (seen & countMask) >= limit) {
                return REFUSED;
            }
            // On a stale clock, newer slots and hints look expired; so check it between reading and writing them.
            if ((own || isFree(seen, clock) != 0)
                    && stampPath(hash, target & -Limits.LINE, clock)
                    && words.getAfterReads(clockAt) == clock
                    && words.replace(target, seen, (own ? seen : empty) + 1)) {
                if (words.getVolatile(clockAt) == clock) {
                    return GRANTED;
                }
                withdraw(hash, target, empty);
            }
        }
    }

    private boolean stampPath(long hash, long targetLine, long clock) {
        for (long line = home(hash); line != targetLine; line = next(line, hash)) {
            long hints = words.get(line);
            int shift = hintShift(hash);
            long stamped = (hints & ~((long) HINT_MASK << shift)) | ((clock + HINT_BIAS) & HINT_MASK) << shift;
            if (stamped != hints && (words.getAfterReads(clockAt) != clock || !words.replace(line, hints, stamped))) {
                return false;
            }
        }
        return true;
    }

    /** If a release has taken the passing grant, an earlier one goes in its place. */
    private void withdraw(long hash, long target, long empty) {
        if (!lower(target, empty)) {
            takeLatest(hash, age(empty, words.getVolatile(clockAt)));
        }
    }

    /** The slot stays taken, so that it never turns free within an epoch. */
    private boolean lower(long target, long empty) {
        for (long seen = words.getVolatile(target);
                (seen & ~countMask) == empty && seen != empty;
                seen = words.getVolatile(target)) {
            if (words.replace(target, seen, seen - 1)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean takeBack(long hash, long millis) {
        return takeLatest(hash, 0);
    }

    private boolean takeLatest(long hash, long leastAge) {
        while (true) {
            long clock = words.getVolatile(clockAt);
            long target = 0;
            long latest = 0;
            long line = home(hash);
            for (int left = probes; left > 0; left--, line = next(line, hash)) {
                for (long at = line + Long.BYTES; at < line + Limits.LINE; at += Long.BYTES) {
                    long slot = words.get(at);
                    boolean counts = (slot & fingerprintMask) == fingerprint(hash)
                            && (slot & countMask) != 0
                            && age(slot, clock) <= slices;
                    if (counts
                            && age(slot, clock) >= leastAge
                            && (target == 0 || age(slot, clock) < age(latest, clock))) {
                        target = at;
                        latest = slot;
                    }
                }
                if (hintAge(words.get(line), hash, clock) > slices) {
                    break;
                }
            }
            if (words.getAfterReads(clockAt) == clock && (target == 0 || lower(target, latest & ~countMask))) {
                return target != 0;
            }
        }
    }

    @Override
    public void growTo(long keys) {
        if (keys > capacity()) {
            throw new FilterFileException(
                    stored.region().name() + " is of format 1, which cannot grow; roll to a new file");
        }
    }

    @Override
    public long capacity() {
        return stored.request().keys();
    }

    @Override
    public FilterClock clock() {
        long slice = Math.max(0, (words.get(clockAt) >>> EPOCH_BITS) - 1);
        return new FilterClock(
                slices == 0 ? FilterClock.Source.NONE : FilterClock.Source.UNRECORDED,
                Instant.ofEpochMilli(slice * sliceMillis));
    }

    @Override
    public Usage usage() {
        long clock = advanced(words.getAcquire(clockAt), peek());
        DistinctSample keys = new DistinctSample();
        long live = 0;
        for (long at = 0; at < clockAt; at += Long.BYTES) {
            long slot = words.get(at);
            if (at % Limits.LINE != 0 && isFree(slot, clock) == 0) {
                live++;
                if ((slot & countMask) != 0) {
                    keys.accept(slot & fingerprintMask);
                }
            }
        }
        double fill = (double) live / Format1Layout.SLOTS / buckets;
        return new Usage(fill, fill / (slices == 0 ? LASTING_LOAD : WINDOW_LOAD), keys.estimate(), layout.rate(live));
    }

    @Override
    public long bodyBytes() {
        return words.bytes();
    }

    @Override
    public List<MemorySegment> snapshot(Arena scratch) {
        return List.of(words.segment());
    }

    @Override
    public List<Words> parts() {
        return List.of(words);
    }
}
