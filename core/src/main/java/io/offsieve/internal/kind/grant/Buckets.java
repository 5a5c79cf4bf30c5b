package io.offsieve.internal.kind.grant;

import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.memory.Words;
import java.util.function.LongConsumer;

/**
 * One hash table of grants. It knows epochs, but no time and no limit; {@link GrantTable} has the protocol.
 *
 * <pre>
 * bucket: | 2 overflow hints of 32 bits | 15 slots |
 * slot:   | epoch: 19 | fingerprint | count |
 * hint:   | epoch: 19 | slots that lie beyond: 13 |
 * </pre>
 *
 * <p>A slot counts one key's grants in one epoch, and never moves. It is free if it is zero, or if its epoch is before
 * the oldest that the caller still needs. So expiry writes nothing.
 *
 * <p>A search cannot stop at a free slot, which may have been taken when a key went past it. A writer that passes a bucket
 * first raises one of its hints, and a search goes on while that hint is live: above zero, and not from before the oldest
 * epoch. Emptying a slot lowers the hints again, so that a table without a window does not silt up. That is safe only while
 * a hint still has the slot's epoch, since a later writer may have found it expired and started it afresh.
 */
final class Buckets {
    static final int BYTES = 2 * Limits.LINE;
    static final int SLOTS = BYTES / Long.BYTES - 1;
    static final int PAYLOAD_BITS = Long.SIZE - Epochs.BITS;

    /** In the result of {@link #search}: the way to the target passes so many buckets that the table may be nearly full. */
    static final long FAR = 1;

    /** In the result of {@link #claimAtHome}: the grant is the only one of its key. */
    static final long ALONE = 1;

    private static final int TARGET_BITS = Long.numberOfTrailingZeros(Limits.MAX_BYTES);
    private static final long MOST_GRANTS_FOUND = Bits.low(Long.SIZE - TARGET_BITS);

    private static final long PAYLOAD = Bits.low(PAYLOAD_BITS);
    private static final int HINT_COUNT_BITS = Integer.SIZE - Epochs.BITS;

    /** A hint's count stays once it has reached this. */
    private static final int HINT_COUNT = (1 << HINT_COUNT_BITS) - 1;

    private static final int FAR_BUCKETS = 4;
    private static final int BASE_PROBES = 64;

    /** Every bucket is swept once in this many epochs, well before a dead epoch's number could look live again. */
    private static final int SWEEP_EPOCHS = 1 << 16;

    final Words words;
    private final long buckets;
    private final long countMask;
    private final long fingerprintMask;
    private final int probes;

    Buckets(Words words, GrantLayout layout) {
        this.words = words;
        this.buckets = words.bytes() / BYTES;
        this.countMask = Bits.low(layout.countBits());
        this.fingerprintMask = PAYLOAD & ~countMask;
        // A key may need a slot in every epoch of the ring, and most buckets have a few free.
        this.probes = (int) Math.min(buckets, BASE_PROBES + Math.min(countMask, layout.ringEpochs()) / 2);
    }

    static int epochOf(long slot) {
        return (int) (slot >>> PAYLOAD_BITS);
    }

    /** Returns 1 or 0, without a branch. */
    private static int isFree(long slot, int oldest) {
        return (int) (((slot - ((long) oldest << PAYLOAD_BITS)) | ((slot & PAYLOAD) - 1)) >>> 63);
    }

    /** Never zero, so that a zero slot matches no key. */
    private long fingerprint(long hash) {
        return Math.max(hash & fingerprintMask, countMask + 1);
    }

    private long home(long hash) {
        return Mix.scale(hash, buckets) * BYTES;
    }

    private long next(long bucket, long hash) {
        long next = bucket + (1 + Mix.scale(Mix.next(hash), buckets - 1) - buckets) * BYTES;
        return next < 0 ? next + buckets * BYTES : next;
    }

    /** Taken from a bit of the fingerprint that no count reaches, and that does not choose the bucket. */
    private static int hintShift(long hash) {
        return (int) (hash >>> 15) & Integer.SIZE;
    }

    private static boolean isLive(int hint, int oldest) {
        return (hint & HINT_COUNT) != 0 && hint - (oldest << HINT_COUNT_BITS) >= 0;
    }

    private boolean leadsOn(long bucket, long hash, int oldest) {
        return isLive((int) (words.get(bucket) >>> hintShift(hash)), oldest);
    }

    /** Loads both lines of the key's first bucket, and returns a value that depends on them. */
    long touch(long hash) {
        long home = home(hash);
        return words.get(home) + words.get(home + BYTES - Long.BYTES);
    }

    /** Returns a bit for each slot of a bucket that has the fingerprint, live or not. */
    private int matches(long bucket, long fingerprint) {
        int matches = 0;
        for (int i = 1; i <= SLOTS; i++) {
            if ((words.get(bucket + (long) i * Long.BYTES) & fingerprintMask) == fingerprint) {
                matches |= 1 << i;
            }
        }
        return matches;
    }

    private static long slotAt(long bucket, int slots) {
        return bucket + (long) Integer.numberOfTrailingZeros(slots) * Long.BYTES;
    }

    /** The grants in a slot, if it is live and still has the fingerprint. */
    private long grantsIn(long slot, long fingerprint, int oldest) {
        return (slot & fingerprintMask) == fingerprint && isFree(slot, oldest) == 0 ? slot & countMask : 0;
    }

    /** Returns the key's grants from an epoch on. */
    int count(long hash, int oldest) {
        long fingerprint = fingerprint(hash);
        long grants = 0;
        long bucket = home(hash);
        for (int left = probes; ; bucket = next(bucket, hash)) {
            for (int rest = matches(bucket, fingerprint); rest != 0; rest &= rest - 1) {
                grants += grantsIn(words.get(slotAt(bucket, rest)), fingerprint, oldest);
            }
            if (!leadsOn(bucket, hash, oldest) || --left == 0) {
                return (int) Math.min(grants, Integer.MAX_VALUE);
            }
        }
    }

    /**
     * Finds the slot for a new grant: the key's own of this epoch, or else the first free one on its way.
     *
     * @return a word for {@link #targetOf}, {@link #grantsOf} and {@link #FAR}
     */
    long search(long hash, int epoch, int oldest) {
        long fingerprint = fingerprint(hash);
        long grants = 0;
        long target = 0;
        long bucket = home(hash);
        for (int passed = 0; ; bucket = next(bucket, hash)) {
            if (target == 0) {
                target = freeSlot(bucket, oldest);
                target += target == 0 || passed < FAR_BUCKETS ? 0 : FAR;
            }
            for (int rest = matches(bucket, fingerprint); rest != 0; rest &= rest - 1) {
                long slot = words.get(slotAt(bucket, rest));
                grants += grantsIn(slot, fingerprint, oldest);
                target = takesMore(slot, fingerprint, epoch) ? slotAt(bucket, rest) : target;
            }
            if ((target != 0 && !leadsOn(bucket, hash, oldest)) || ++passed == probes) {
                return Math.min(grants, MOST_GRANTS_FOUND) << TARGET_BITS | target;
            }
        }
    }

    /**
     * The short way for a key's first grant, which most calls take: its first bucket has no slot of the key, a free slot,
     * and no live hint. Counting again is then only a check that the bucket's other words still have the same sum.
     *
     * @return the offset of the slot that took the grant, plus {@link #ALONE} if no other grant can have arrived. If
     *     nothing was recorded, it is minus the grants in the first slot of the key, or 0
     */
    long claimAtHome(long hash, int epoch, int oldest) {
        long fingerprint = fingerprint(hash);
        long bucket = home(hash);
        long hints = words.get(bucket);
        long sum = hints;
        int free = 0;
        for (int i = 1; i <= SLOTS; i++) {
            long slot = words.get(bucket + (long) i * Long.BYTES);
            if ((slot & fingerprintMask) == fingerprint) {
                return -grantsIn(slot, fingerprint, oldest);
            }
            sum += slot;
            free = free << 1 | isFree(slot, oldest);
        }
        long target = bucket + BYTES - Long.BYTES - (long) Integer.numberOfTrailingZeros(free) * Long.BYTES;
        if (free == 0 || isLive((int) (hints >>> hintShift(hash)), oldest)) {
            return 0;
        }
        long seen = words.get(target);
        long claimed = firstGrant(fingerprint, epoch);
        if (!isOpen(seen, oldest) || !words.replace(target, seen, claimed)) {
            return 0;
        }
        for (int i = 0; i <= SLOTS; i++) {
            sum -= words.get(bucket + (long) i * Long.BYTES);
        }
        return sum == seen - claimed ? target + ALONE : target;
    }

    private static long firstGrant(long fingerprint, int epoch) {
        return (long) epoch << PAYLOAD_BITS | fingerprint | 1;
    }

    /** Returns the bucket's last free slot, which {@link #claimAtHome} takes too, or 0 if there is none. */
    private long freeSlot(long bucket, int oldest) {
        long at = bucket + BYTES - Long.BYTES;
        while (at != bucket && !isOpen(words.get(at), oldest)) {
            at -= Long.BYTES;
        }
        return at == bucket ? 0 : at;
    }

    /** The key's grants that the search saw. */
    static long grantsOf(long found) {
        return found >>> TARGET_BITS;
    }

    /** The slot's offset, or 0 if there is none. */
    static long targetOf(long found) {
        return found & Bits.low(TARGET_BITS) & -Long.BYTES;
    }

    private boolean isOwn(long slot, long fingerprint, int epoch) {
        return (slot & ~countMask) == ((long) epoch << PAYLOAD_BITS | fingerprint);
    }

    private boolean takesMore(long slot, long fingerprint, int epoch) {
        return isOwn(slot, fingerprint, epoch) && (slot & countMask) != countMask;
    }

    boolean isOpen(long slot, int oldest) {
        return isFree(slot, oldest) != 0;
    }

    /** Adds a grant to a slot that was seen to be the key's own, or returns false if it has changed. */
    boolean addToOwn(long hash, long target, long seen, int epoch) {
        return takesMore(seen, fingerprint(hash), epoch) && words.replace(target, seen, seen + 1);
    }

    /** Puts a grant into a slot that was seen to be free, or returns false if it has changed. */
    boolean claim(long hash, long target, long seen, int epoch, int oldest) {
        for (long bucket = home(hash); bucket != (target & -BYTES); bucket = next(bucket, hash)) {
            raiseHint(bucket, hintShift(hash), epoch, oldest);
        }
        if (words.replace(target, seen, firstGrant(fingerprint(hash), epoch))) {
            return true;
        }
        lowerHints(hash, target, epoch);
        return false;
    }

    private void raiseHint(long bucket, int shift, int epoch, int oldest) {
        long hints;
        int raised;
        do {
            hints = words.getVolatile(bucket);
            int hint = (int) (hints >>> shift);
            boolean live = isLive(hint, oldest);
            int latest = live && Epochs.since(hint >>> HINT_COUNT_BITS, epoch) > 0 ? hint >>> HINT_COUNT_BITS : epoch;
            raised = latest << HINT_COUNT_BITS | (live ? Math.min(HINT_COUNT, (hint & HINT_COUNT) + 1) : 1);
        } while (!words.replace(bucket, hints, withHint(hints, shift, raised)));
    }

    private static long withHint(long hints, int shift, int hint) {
        return (hints & ~(0xFFFFFFFFL << shift)) | Integer.toUnsignedLong(hint) << shift;
    }

    private void lowerHints(long hash, long target, int epoch) {
        int shift = hintShift(hash);
        for (long bucket = home(hash); bucket != (target & -BYTES); ) {
            long hints = words.getVolatile(bucket);
            int hint = (int) (hints >>> shift);
            int count = hint & HINT_COUNT;
            if (hint >>> HINT_COUNT_BITS != epoch
                    || count == 0
                    || count == HINT_COUNT
                    || words.replace(bucket, hints, withHint(hints, shift, count == 1 ? 0 : hint - 1))) {
                bucket = next(bucket, hash);
            }
        }
    }

    /** Takes one of the key's grants of an epoch out of a slot, and returns false if that has none. */
    boolean take(long hash, long target, int epoch, Timeline timeline) {
        for (long seen = words.getVolatile(target);
                isOwn(seen, fingerprint(hash), epoch);
                seen = words.getVolatile(target)) {
            boolean last = (seen & countMask) <= 1;
            if (words.replace(target, seen, last ? 0 : seen - 1)) {
                if (last) {
                    lowerHints(hash, target, epoch);
                    timeline.countSlot(hash, epoch, -1);
                }
                return true;
            }
        }
        return false;
    }

    /** Takes the key's latest grant among the epochs of a range, and returns false if it has none there. */
    boolean takeLatest(long hash, int oldest, int newest, Timeline timeline) {
        long fingerprint = fingerprint(hash);
        while (true) {
            long target = 0;
            int latest = Epochs.plus(oldest, -1);
            long bucket = home(hash);
            for (int left = probes; left > 0; left--, bucket = next(bucket, hash)) {
                for (int rest = matches(bucket, fingerprint); rest != 0; rest &= rest - 1) {
                    long at = slotAt(bucket, rest);
                    long slot = words.get(at);
                    if ((slot & fingerprintMask) == fingerprint
                            && Epochs.since(epochOf(slot), latest) > 0
                            && Epochs.since(epochOf(slot), newest) <= 0) {
                        target = at;
                        latest = epochOf(slot);
                    }
                }
                if (!leadsOn(bucket, hash, oldest)) {
                    break;
                }
            }
            if (target == 0 || take(hash, target, latest, timeline)) {
                return target != 0;
            }
        }
    }

    /** Zeroes the dead slots and hints of this epoch's share of the buckets. */
    void sweep(int epoch, int oldest) {
        long share = Math.ceilDiv(buckets, SWEEP_EPOCHS);
        long first = (epoch & (SWEEP_EPOCHS - 1)) * share;
        for (long at = first * BYTES; at < Math.min(buckets, first + share) * BYTES; at += Long.BYTES) {
            for (long word; (word = words.getVolatile(at)) != 0; ) {
                long kept = at % BYTES != 0 ? word & (isFree(word, oldest) - 1) : liveHints(word, oldest);
                if (kept == word || words.replace(at, word, kept)) {
                    break;
                }
            }
        }
    }

    private static long liveHints(long hints, int oldest) {
        long low = isLive((int) hints, oldest) ? hints : withHint(hints, 0, 0);
        return isLive((int) (hints >>> Integer.SIZE), oldest) ? low : withHint(low, Integer.SIZE, 0);
    }

    long slots() {
        return buckets * SLOTS;
    }

    /** Counts the live slots among the first buckets. */
    long liveSlots(long bucketCount, int oldest) {
        long live = 0;
        for (long bucket = 0, end = Math.min(buckets, bucketCount) * BYTES; bucket < end; bucket += BYTES) {
            for (int i = 1; i <= SLOTS; i++) {
                live += 1 - isFree(words.get(bucket + (long) i * Long.BYTES), oldest);
            }
        }
        return live;
    }

    void forEachLiveFingerprint(int oldest, LongConsumer action) {
        for (long at = 0; at < words.bytes(); at += Long.BYTES) {
            long slot = words.get(at);
            if (at % BYTES != 0 && isFree(slot, oldest) == 0) {
                action.accept(slot & fingerprintMask);
            }
        }
    }
}
