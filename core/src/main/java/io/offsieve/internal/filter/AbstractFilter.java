package io.offsieve.internal.filter;

import io.offsieve.FilterFileException;
import io.offsieve.FilterFullException;
import io.offsieve.FilterInfo;
import io.offsieve.FilterStats;
import io.offsieve.KeyRecipe;
import io.offsieve.Keys;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.format.InitialContent;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.format.Seal;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.key.KeyParser;
import io.offsieve.internal.key.PreparedText;
import io.offsieve.internal.key.Utf8Buffer;
import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.memory.Words;
import io.offsieve.internal.platform.Failures;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;

/**
 * What all kinds share: hashing, batches, snapshots, statistics and closing.
 *
 * <p>A batch is cut into chunks, and each chunk's keys are hashed first. If the table is too large for the cache, a
 * short loop then loads one word per key, so that many cache misses overlap. The real work follows, on lines that are
 * in the cache by then (benchmark "bloom"). Each kind has its own loops over a chunk, so that the JIT compiles them for
 * that kind alone. The Vector API is of no use here: it hashes a chunk more slowly than the plain loop.
 */
public abstract class AbstractFilter implements MembershipFilter {
    /** The most keys in a chunk. */
    protected static final int CHUNK = 256;

    private static final ThreadLocal<long[]> SCRATCH = ThreadLocal.withInitial(() -> new long[4 * CHUNK]);
    private static final long CACHE_BYTES = 1 << 21;
    private static final double SATURATED_RATE_FACTOR = 1.1;

    protected final StoredFilter stored;
    protected final Words words;
    protected final KeyRecipe recipe;
    private final long salt;
    private final Instant openedAt = Instant.now();
    private final AtomicLong refusedAdds = new AtomicLong();

    protected AbstractFilter(StoredFilter stored) {
        this.stored = stored;
        this.words = stored.body();
        this.recipe = stored.request().metadata().recipe();
        this.salt = Mix.next(stored.request().seed());
    }

    /** Loads the lines that the keys will need, and returns any value that depends on every load. */
    protected long touch(long[] hashes, int count) {
        return 0;
    }

    /**
     * Appends to {@code hits} after its first {@code found} entries, and returns the new total.
     *
     * @param hashes has room for three more values per key, from {@link #CHUNK} on
     * @param first the index to report for the first hash
     */
    protected abstract int selectChunk(long[] hashes, int count, int first, int[] hits, int found);

    protected final long hash(long key) {
        return Mix.hash(key, salt);
    }

    @Override
    public boolean mightContain(String text) {
        return mightContain(recipe.key(text));
    }

    @Override
    public final boolean mightContainDomainOrParent(String name) {
        if (recipe.form() != KeyRecipe.Form.DOMAIN) {
            return MembershipFilter.super.mightContainDomainOrParent(name);
        }
        PreparedText utf8 = Utf8Buffer.utf8(name);
        PreparedText domain = KeyParser.prepare(recipe, utf8.bytes(), 0, utf8.length());
        byte[] text = domain.bytes();
        int end = domain.length();
        boolean found = mightContainPrepared(text, 0, end);
        for (int at = 1; !found && at < end; at++) {
            found = text[at - 1] == '.' && mightContainPrepared(text, at, end - at);
        }
        return found;
    }

    /** Looks up UTF-8 to which the recipe has been applied. It must not write to the thread's text buffer. */
    protected boolean mightContainPrepared(byte[] text, int offset, int length) {
        return mightContain(Keys.of(text, offset, length));
    }

    @Override
    public final int select(long[] keys, int offset, int count, int[] hits) {
        int end = checkBatch(keys.length, offset, count, hits);
        int found = 0;
        for (int from = offset, size; from < end; from += size) {
            size = Math.min(CHUNK, end - from);
            found = selectChunk(beginChunk(keys, from, size), size, from, hits, found);
        }
        return found;
    }

    @Override
    public int select(String[] texts, int offset, int count, int[] hits) {
        int end = checkBatch(texts.length, offset, count, hits);
        int found = 0;
        for (int from = offset, size; from < end; from += size) {
            size = Math.min(CHUNK, end - from);
            found = selectChunk(beginChunk(texts, from, size), size, from, hits, found);
        }
        return found;
    }

    /** Checks a batch's arguments, and returns the index after its last key. */
    protected final int checkBatch(int length, int offset, int count, int[] results) {
        words.beginRead();
        Objects.checkFromIndexSize(offset, count, length);
        if (results.length < count) {
            throw new IllegalArgumentException(
                    "the result array has room for " + results.length + " of " + count + " keys");
        }
        return offset + count;
    }

    /** Returns the thread's own array, with room for four values for each key of a chunk. */
    protected static long[] scratch() {
        return SCRATCH.get();
    }

    /** Returns the keys' hashes, in the thread's own array. */
    protected long[] beginChunk(long[] keys, int from, int count) {
        long[] hashes = scratch();
        for (int i = 0; i < count; i++) {
            hashes[i] = hash(keys[from + i]);
        }
        return hashes;
    }

    protected long[] beginChunk(String[] texts, int from, int count) {
        long[] hashes = scratch();
        for (int i = 0; i < count; i++) {
            hashes[i] = hash(recipe.key(texts[from + i]));
        }
        return hashes;
    }

    /** Brings the hashes' lines into the cache, if the table is too large to stay there. */
    protected final void prefetch(long[] hashes, int count) {
        if (outgrowsCache(bodyBytes())) {
            keep(touch(hashes, count));
        }
    }

    /** Makes sure that the loads behind a value happen, although nothing needs it. */
    protected static void keep(long loaded) {
        if (loaded == Mix.GOLDEN) {
            // This call does nothing of use. Testing the result is what stops the JIT from dropping the loads.
            Thread.onSpinWait();
        }
    }

    protected static boolean outgrowsCache(long bytes) {
        return bytes > CACHE_BYTES;
    }

    /**
     * Appends the index of each zero to {@code hits}, as {@link #selectChunk} does. It is a loop of its own because the
     * place of each store depends on a look-up, and the processor would make the next key's loads wait for that.
     */
    protected static int selectZeros(long[] mismatches, int count, int first, int[] hits, int found) {
        int total = found;
        for (int i = 0; i < count; i++) {
            hits[total] = first + i;
            total += Bits.oneIfZero(mismatches[i]);
        }
        return total;
    }

    /**
     * Answers a chunk by single look-ups. Kinds use it if they have no faster way, or if a writer disturbed that way.
     */
    protected static int selectOneByOne(
            LongPredicate contains, long[] hashes, int count, int first, int[] hits, int found) {
        int total = found;
        for (int i = 0; i < count; i++) {
            hits[total] = first + i;
            total += contains.test(hashes[i]) ? 1 : 0;
        }
        return total;
    }

    /** Begins a call that reads the whole table, and so can afford to ask whether its file still holds it. */
    public final void beginScan() {
        words.beginRead();
        stored.region().requireWhole();
    }

    /** The keys that the filter has room for now. */
    protected long capacity() {
        return stored.request().keys();
    }

    /** The parts of the body that calls may touch. */
    protected List<Words> parts() {
        return List.of(words);
    }

    /** The clock that the filter was opened with, which a copy of it keeps. */
    public final InstantSource givenClock() {
        return stored.clock();
    }

    protected long bodyBytes() {
        return words.bytes();
    }

    /**
     * Returns the body in pieces. However slowly they are read, they hold every key that was added before this call.
     */
    protected List<MemorySegment> snapshot(Arena scratch) {
        return List.of(words.segment());
    }

    @Override
    public final long writeTo(OutputStream out) {
        beginScan();
        try (Arena scratch = Arena.ofConfined()) {
            return Seal.write(stored.header(), snapshot(scratch), out);
        } catch (IOException e) {
            throw new FilterFileException("cannot write the filter: " + Failures.reason(e), e);
        }
    }

    /**
     * Describes a copy, which is valid while the arena is open. If the kind can be written, the copy is writable and in
     * the newest format.
     */
    public InitialContent copy(Arena scratch) {
        beginScan();
        List<MemorySegment> pieces = snapshot(scratch);
        return InitialContent.startingWith(
                stored.header().sealedWith(Seal.size(pieces)).thawed(), pieces, rest -> {});
    }

    @Override
    public final FilterInfo info() {
        Header header = stored.header();
        Request request = header.request();
        if (header.geometry().grows() && !header.sealed()) {
            // The present size is read from a page that truncation may have taken.
            beginScan();
        }
        return new FilterInfo(
                request.kind(),
                capacity(),
                request.rate(),
                request.seed(),
                Duration.ofMillis(request.windowMillis()),
                recipe,
                request.metadata().labels(),
                header.totalBytes() - header.bodyBytes() + bodyBytes(),
                header.sealed(),
                header.geometry().toString());
    }

    @Override
    public final Duration age() {
        Instant start = stored.region().fileTime(stored.header().sealed()).orElse(openedAt);
        Duration age = Duration.between(start, Instant.now());
        // The file may come from a machine whose clock is ahead.
        return age.isNegative() ? Duration.ZERO : age;
    }

    public final long refusedAdds() {
        return refusedAdds.get();
    }

    /** Counts an add that found no room, and returns false as its outcome. */
    protected final boolean refuse() {
        refusedAdds.incrementAndGet();
        return false;
    }

    /** Counts an add that found no room, and returns the exception that reports it. */
    protected final FilterFullException full(int handled, int results) {
        refuse();
        return new FilterFullException(
                "the " + stored.request().kind() + " filter is full; " + whyFull(), handled, results);
    }

    protected String whyFull() {
        return "it was sized for " + capacity() + " keys";
    }

    /** Returns an amount as a share of the capacity. A filter that was built from no keys has no room at all. */
    protected final double shareOfCapacity(double used) {
        long capacity = stored.request().keys();
        return capacity == 0 ? 1 : used / capacity;
    }

    /**
     * Completes what a scan of the table found.
     *
     * @param tableRate the table's own rate, to which colliding digests add
     * @param crowded whether the table's slots are about to run out
     */
    protected final FilterStats stats(double fill, double keys, double tableRate, boolean crowded, double utilisation) {
        double rate = Math.min(1, tableRate + Mix.digestFloor(Math.round(keys)));
        return new FilterStats(fill, Math.round(keys), rate, crowded || exceedsRequest(rate), utilisation);
    }

    protected final boolean exceedsRequest(double rate) {
        return rate > SATURATED_RATE_FACTOR * stored.request().rate();
    }

    /** Returns {@code other} if its table means the same as this one's, and otherwise names what differs. */
    protected final <T extends AbstractFilter> T compatible(MembershipFilter other, Class<T> type) {
        FilterInfo mine = info();
        FilterInfo theirs = other.info();
        requireSame("kind", mine.kind(), theirs.kind());
        if (!type.isInstance(other)) {
            throw new IllegalArgumentException("cannot combine with a wrapper of a filter; pass the filter itself");
        }
        T peer = type.cast(other);
        requireSame("seed", mine.seed(), theirs.seed());
        if (!stored.request().preparesKeysAs(peer.stored.request())) {
            requireSame("recipe", mine.recipe(), theirs.recipe());
        }
        if (mine.recipe().rules() != theirs.recipe().rules()) {
            // Keys that were prepared by the other rules would read as absent here.
            throw new IllegalArgumentException("the filters differ in recipe: " + mine.recipe() + " and "
                    + theirs.recipe() + "; release 0.1.0 prepared text outside ASCII by other rules, so rebuild the"
                    + " older filter, or make the newer one with the older one's recipe");
        }
        if (!canTakeFrom(Layout.of(peer.stored.header()))) {
            requireSame("size", size(mine), size(theirs));
        }
        beginScan();
        peer.beginScan();
        return peer;
    }

    protected boolean canTakeFrom(Layout other) {
        return stored.header().geometry().equals(other);
    }

    private static String size(FilterInfo info) {
        return "keys=" + info.keys() + ", rate=" + info.falsePositiveRate() + " (" + info.layout() + ")";
    }

    protected static void requireSame(String field, Object mine, Object theirs) {
        if (!mine.equals(theirs)) {
            throw new IllegalArgumentException("the filters differ in " + field + ": " + mine + " and " + theirs);
        }
    }

    @Override
    public final void preTouch() {
        beginScan();
        stored.region().unshareBlocks();
        parts().forEach(Words::preTouch);
    }

    public final void force() {
        words.beginRead();
        stored.region().force();
    }

    @Override
    public final void close() {
        stored.close();
    }
}
