package io.offsieve.cuckoo;

import io.offsieve.internal.Bits;
import io.offsieve.internal.Image;
import io.offsieve.internal.Mix;
import io.offsieve.internal.Versions;
import io.offsieve.internal.Words;

/**
 * The buckets of a cuckoo filter (Fan et al., 2014), changed without a lock.
 *
 * <p><b>Copies.</b> A fingerprint's copies in its two buckets never number fewer than its live keys. A move puts a
 * copy into the other bucket and only then takes one, wherever one is by now; so it is an add and a remove of its
 * own. Room is found by a search that moves nothing until it has a whole path. A killed writer leaves a spare copy.
 *
 * <p><b>Readers.</b> A reader could miss by looking at one bucket before a copy arrives and at the other after the
 * old one has left. So whoever takes a copy first bumps a version, and a miss counts only if the version stood
 * still. A taker that bumped before the reader began still owned a copy then, on top of the reader's own.
 *
 * <p><b>Pins.</b> Repeats must not fill the table, so a bucket can be pinned, and the same compare-and-set drops
 * its duplicates. Once a fingerprint has had a pinned copy it always has one: removes take unpinned copies only,
 * nothing is dropped from a bucket that is pinned already, and a pinned copy moves only to a pinned bucket.
 */
final class CuckooTable {
    private static final int ABSENT = 0;
    private static final int IN_DOUBT = 2;
    private static final int MAX_COPIES = 4;
    private static final int SEARCH_BUCKETS = 4096;
    private static final long TABLE = CuckooLayout.VERSIONS.bytes();

    private final Words words;
    private final Words control;
    private final Image image;
    private final Bucket codec;
    private final long buckets;
    private final long fingerprints;
    private final int maxDepth;

    CuckooTable(Image image, CuckooLayout layout) {
        this.image = image;
        this.words = image.body();
        this.control = image.control();
        this.codec = new Bucket(layout);
        this.buckets = layout.buckets();
        this.fingerprints = layout.fingerprints();
        this.maxDepth = (int) Math.round(Math.log(SEARCH_BUCKETS) / Math.log(layout.slots()));
    }

    private long home(long hash) {
        return Mix.scale(hash, buckets);
    }

    /** Drawn from what the choice of the home bucket leaves of the hash. */
    private long fingerprint(long hash) {
        return Mix.scale(hash * buckets, fingerprints);
    }

    /** Its own inverse, for any number of buckets. */
    private long other(long bucket, long fingerprint) {
        long spread = (fingerprint + 1) * Mix.GOLDEN;
        long other = Mix.scale((spread ^ (spread >>> 32)) * Mix.GOLDEN, buckets) - bucket;
        return other + (buckets & (other >> 63));
    }

    private long read(long bucket) {
        return words.get(TABLE + bucket * Long.BYTES);
    }

    /** For loops that go on until a change succeeds, which it never would on a damaged bucket. */
    private long readSound(long bucket) {
        long word = read(bucket);
        if (!codec.isWellFormed(word)) {
            throw image.damaged("bucket " + bucket + " is malformed");
        }
        return word;
    }

    private boolean replace(long bucket, long seen, long word) {
        return words.replace(TABLE + bucket * Long.BYTES, seen, word);
    }

    long touch(long hash) {
        long home = home(hash);
        return read(home) + read(other(home, fingerprint(hash)));
    }

    /** Returns 1 on a hit. A 0 means absent only if no version changed around the call. */
    private int probe(long hash) {
        long fingerprint = fingerprint(hash);
        long home = home(hash);
        long first = read(home);
        long second = read(other(home, fingerprint));
        int verdict = glance(first, second, fingerprint);
        return verdict == IN_DOUBT ? holdsEither(first, second, fingerprint) : verdict;
    }

    /** Returns {@link #ABSENT}, 1 or {@link #IN_DOUBT}, from the first candidate alone: there is seldom another. */
    private int glance(long first, long second, long fingerprint) {
        long inFirst = codec.candidates(first, fingerprint);
        long useSecond = -Bits.oneIfZero(inFirst);
        long candidates = inFirst | (codec.candidates(second, fingerprint) & useSecond);
        int confirmed = codec.confirmsFirst(first ^ ((first ^ second) & useSecond), candidates, fingerprint);
        return (IN_DOUBT - confirmed) & (Bits.oneIfZero(candidates) - 1);
    }

    private int holdsEither(long first, long second, long fingerprint) {
        return codec.holds(first, fingerprint) || codec.holds(second, fingerprint) ? 1 : 0;
    }

    /**
     * Probes the hashes at the start of {@code work}, and uses its three further strides. Only the last loop has a
     * call, since one keeps the JIT from hoisting anything (benchmark "variants").
     */
    int probeAll(long[] work, int count, int stride, int first, int[] hits, int found) {
        for (int i = 0; i < count; i++) {
            long fingerprint = fingerprint(work[i]);
            long home = home(work[i]);
            work[i + stride] = fingerprint;
            work[i + 2 * stride] = home;
            work[i + 3 * stride] = other(home, fingerprint);
        }
        for (int i = 0; i < count; i++) {
            work[i + 2 * stride] = read(work[i + 2 * stride]);
            work[i + 3 * stride] = read(work[i + 3 * stride]);
        }
        for (int i = 0; i < count; i++) {
            work[i + stride] = glance(work[i + 2 * stride], work[i + 3 * stride], work[i + stride]);
        }
        int total = found;
        for (int i = 0; i < count; i++) {
            hits[total] = first + i;
            total += work[i + stride] == IN_DOUBT ? probe(work[i]) : (int) work[i + stride];
        }
        return total;
    }

    boolean contains(long hash) {
        if (words.isUndisturbed()) {
            return probe(hash) != ABSENT;
        }
        long versionAt = CuckooLayout.VERSIONS.offset(fingerprint(hash));
        while (true) {
            long version = words.getAcquire(versionAt);
            int hit = probe(hash);
            // One branch, which is nearly always taken, in place of an unpredictable one on the hit.
            if ((hit | Bits.oneIfZero(words.getAfterReads(versionAt) ^ version)) != 0) {
                return hit != 0;
            }
        }
    }

    boolean tryAdd(long hash) {
        long fingerprint = fingerprint(hash);
        long home = home(hash);
        long away = other(home, fingerprint);
        long first = read(home);
        long second = read(away);
        long useSecond = ((long) codec.size(second) - codec.size(first)) >> 63;
        long word = first ^ ((first ^ second) & useSecond);
        boolean plain =
                (codec.candidates(first, fingerprint) | codec.candidates(second, fingerprint) | (word & Bucket.PINNED))
                        == 0;
        return (plain
                        && codec.hasRoom(word)
                        && replace(home ^ ((home ^ away) & useSecond), word, codec.with(word, fingerprint)))
                || addSlowly(home, away, fingerprint);
    }

    private boolean addSlowly(long home, long away, long fingerprint) {
        while (true) {
            words.beginRead();
            long first = read(home);
            long second = read(away);
            if (holdsPinned(first, fingerprint) || holdsPinned(second, fingerprint)) {
                return true;
            }
            int copies = codec.copies(first, fingerprint) + (away == home ? 0 : codec.copies(second, fingerprint));
            boolean useSecond = !codec.hasRoom(first) || (Bucket.isPinned(first) && codec.hasRoom(second));
            long word = useSecond ? second : first;
            if (copies < MAX_COPIES && codec.hasRoom(word)) {
                if (replace(useSecond ? away : home, word, codec.with(word, fingerprint))) {
                    return true;
                }
            } else if (copies >= MAX_COPIES || !makeRoom(home, away, copies > 0)) {
                if (copies == 0) {
                    return false;
                }
                pin(codec.holds(first, fingerprint) ? home : away);
            }
        }
    }

    private boolean holdsPinned(long word, long fingerprint) {
        return Bucket.isPinned(word) && codec.holds(word, fingerprint);
    }

    /** Short paths come first; pinning is tried only where they fail, which distinct keys rarely bring about. */
    private boolean makeRoom(long home, long away, boolean forRepeat) {
        int shallow = (maxDepth + 1) / 2;
        return search(home, away, 1, shallow, false) || (!forRepeat && search(home, away, 0, maxDepth, true));
    }

    private boolean search(long home, long away, int fromDepth, int toDepth, boolean mayPin) {
        for (int depth = fromDepth; depth <= toDepth; depth++) {
            if (vacate(home, depth, mayPin) || vacate(away, depth, mayPin)) {
                return true;
            }
        }
        return false;
    }

    /** The path lives on the call stack, and is walked backwards as the calls return. False means no move. */
    private boolean vacate(long bucket, int depth, boolean mayPin) {
        long word = read(bucket);
        if (codec.hasRoom(word)) {
            return mayPin || !Bucket.isPinned(word);
        }
        if (depth == 0) {
            return mayPin && pinDuplicates(bucket, word);
        }
        for (int lane = 0; lane < codec.slots && (mayPin || !Bucket.isPinned(word)); lane++) {
            long fingerprint = codec.fingerprint(word, lane);
            long target = other(bucket, fingerprint);
            if (target != bucket && vacate(target, depth - 1, mayPin)) {
                move(bucket, target, fingerprint);
                return true;
            }
        }
        return false;
    }

    /** Does nothing if the path has gone stale; the caller looks again either way. */
    private void move(long source, long target, long fingerprint) {
        long from = readSound(source);
        if (!codec.holds(from, fingerprint)) {
            return;
        }
        boolean pinned = Bucket.isPinned(from);
        if (pinned) {
            pin(target);
        }
        long to = readSound(target);
        Versions.yieldToCopy(control);
        if (codec.hasRoom(to) && replace(target, to, codec.with(to, fingerprint))) {
            announceTaking(fingerprint);
            if (!take(source, fingerprint, pinned)) {
                take(target, fingerprint, pinned);
            }
        }
    }

    private boolean pinDuplicates(long bucket, long word) {
        for (int lane = 0; lane < codec.size(word) && !Bucket.isPinned(word); lane++) {
            long fingerprint = codec.fingerprint(word, lane);
            long other = other(bucket, fingerprint);
            boolean elsewhere = other != bucket && codec.holds(read(other), fingerprint);
            if (elsewhere || codec.copies(word, fingerprint) > 1) {
                pin(elsewhere ? other : bucket);
                pin(bucket);
                return true;
            }
        }
        return false;
    }

    private void pin(long bucket) {
        long at = TABLE + bucket * Long.BYTES;
        for (long word = words.getAcquire(at); !Bucket.isPinned(word); word = words.getAcquire(at)) {
            long pinned = Bucket.PINNED;
            for (int lane = 0; lane < codec.size(word); lane++) {
                long fingerprint = codec.fingerprint(word, lane);
                long other = other(bucket, fingerprint);
                if (other != bucket && holdsPinned(read(other), fingerprint)) {
                    announceTaking(fingerprint);
                } else if (!codec.holds(pinned, fingerprint)) {
                    pinned = codec.with(pinned, fingerprint);
                }
            }
            replace(bucket, word, pinned);
        }
    }

    boolean remove(long hash) {
        long fingerprint = fingerprint(hash);
        long home = home(hash);
        long away = other(home, fingerprint);
        long first = read(home);
        long second = read(away);
        // A branch on which bucket has it would go wrong half the time, and only after the cache miss.
        long useSecond = -Bits.oneIfZero(codec.candidates(first, fingerprint));
        long word = first ^ ((first ^ second) & useSecond);
        int lane = codec.find(word, fingerprint);
        if (lane >= 0 && !Bucket.isPinned(word)) {
            announceTaking(fingerprint);
            if (replace(home ^ ((home ^ away) & useSecond), word, codec.without(word, lane, fingerprint))) {
                return true;
            }
        }
        return removeSlowly(hash, home, away, fingerprint);
    }

    private boolean removeSlowly(long hash, long home, long away, long fingerprint) {
        while (contains(hash)) {
            announceTaking(fingerprint);
            if (take(home, fingerprint, false)
                    || take(away, fingerprint, false)
                    || holdsPinned(read(home), fingerprint)
                    || holdsPinned(read(away), fingerprint)) {
                return true;
            }
        }
        return false;
    }

    private void announceTaking(long fingerprint) {
        Versions.yieldToCopy(control);
        words.add(CuckooLayout.VERSIONS.offset(fingerprint), 1);
    }

    private boolean take(long bucket, long fingerprint, boolean pinned) {
        while (true) {
            long word = readSound(bucket);
            int lane = codec.find(word, fingerprint);
            if (lane < 0 || Bucket.isPinned(word) != pinned) {
                return false;
            }
            if (replace(bucket, word, codec.without(word, lane, fingerprint))) {
                return true;
            }
        }
    }

    long usedSlots() {
        long used = 0;
        for (long bucket = 0; bucket < buckets; bucket++) {
            used += codec.size(read(bucket));
        }
        return used;
    }

    /** A repeated fingerprint counts once, in the lower of its buckets that holds it. */
    long distinctEntries() {
        long distinct = 0;
        for (long bucket = 0; bucket < buckets; bucket++) {
            long word = read(bucket);
            for (int lane = 0; lane < codec.size(word); lane++) {
                long fingerprint = codec.fingerprint(word, lane);
                long other = other(bucket, fingerprint);
                boolean counted = codec.find(word, fingerprint) < lane
                        || (other < bucket && codec.holds(read(other), fingerprint));
                distinct += counted ? 0 : 1;
            }
        }
        return distinct;
    }
}
