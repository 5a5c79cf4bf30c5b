package io.offsieve.internal.kind.grant;

import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.memory.Words;
import java.time.InstantSource;

/**
 * Counts grants per key and time slice. A deduplicator is this table with a limit of 1.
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
final class GrantTable {
    static final int REFUSED = 0;
    static final int GRANTED = 1;
    static final int NO_ROOM = -1;

    private static final int PAYLOAD = GrantLayout.PAYLOAD_BITS;
    private static final int EPOCH_BITS = Long.SIZE - PAYLOAD;
    private static final long EPOCHS = 1L << EPOCH_BITS;
    private static final long SWEEP_EPOCHS = EPOCHS / 4;
    private static final int MAX_PROBES = 128;
    private static final int HINT_MASK = 0xFFFF;
    // Keeps an untouched hint from looking live in the first epochs.
    private static final int HINT_BIAS = 0x8000;
    private static final int TARGET_BITS = 40;

    private final Words words;
    private final InstantSource time;
    private final long buckets;
    private final long clockAt;
    private final long sliceMillis;
    private final int slices;
    private final long countMask;
    private final long fingerprintMask;
    private final int probes;

    GrantTable(Words words, GrantLayout layout, InstantSource time) {
        this.words = words;
        this.time = time;
        this.buckets = layout.buckets();
        this.clockAt = layout.clockAt();
        this.sliceMillis = layout.sliceMillis();
        this.slices = layout.slices();
        this.countMask = Bits.low(layout.countBits());
        this.fingerprintMask = Bits.low(PAYLOAD) & ~countMask;
        this.probes = (int) Math.min(MAX_PROBES, buckets);
    }

    long millis() {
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

    void tick() {
        long millis = millis();
        long clock = words.get(clockAt);
        if (advanced(clock, millis) != clock) {
            advance(millis);
        }
    }

    private void advance(long millis) {
        long clock;
        long next;
        do {
            clock = words.getVolatile(clockAt);
            next = advanced(clock, millis);
        } while (next != clock && !words.replace(clockAt, clock, next));
        long share = Math.ceilDiv(buckets, SWEEP_EPOCHS);
        for (long epoch = clock; ((epoch ^ next) & (EPOCHS - 1)) != 0; epoch++) {
            long first = (epoch & (SWEEP_EPOCHS - 1)) * share;
            for (long bucket = first; bucket < Math.min(buckets, first + share); bucket++) {
                sweep(bucket * Limits.LINE);
            }
        }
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

    long touch(long hash) {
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
            for (int i = 1; i <= GrantLayout.SLOTS; i++) {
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

    int count(long hash, long millis) {
        while (true) {
            long clock = words.getAcquire(clockAt);
            long grants = scan(hash, advanced(clock, millis), false) >>> TARGET_BITS;
            if (words.getAfterReads(clockAt) == clock) {
                return (int) grants;
            }
        }
    }

    /** The caller has called {@link #tick}. */
    int tryGrant(long hash, int limit) {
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
                takeBack(target, empty);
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

    /** The slot stays taken, so that it never turns free within an epoch. */
    private void takeBack(long target, long empty) {
        long seen;
        do {
            seen = words.getVolatile(target);
        } while ((seen & ~countMask) == empty && seen != empty && !words.replace(target, seen, seen - 1));
    }

    long liveSlots() {
        long clock = advanced(words.getAcquire(clockAt), millis());
        long live = 0;
        for (long line = 0; line < clockAt; line += Limits.LINE) {
            for (int i = 1; i <= GrantLayout.SLOTS; i++) {
                live += 1 - isFree(words.get(line + (long) i * Long.BYTES), clock);
            }
        }
        return live;
    }
}
