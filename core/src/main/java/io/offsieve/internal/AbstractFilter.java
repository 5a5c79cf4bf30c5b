package io.offsieve.internal;

import io.offsieve.FilterFileException;
import io.offsieve.FilterFullException;
import io.offsieve.FilterInfo;
import io.offsieve.FilterStats;
import io.offsieve.KeyRecipe;
import io.offsieve.MembershipFilter;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * What all kinds share: hashing, batches, snapshots and closing.
 *
 * <p>A batch runs in stages. On a table too large for the cache, a stage first loads one word per key, in a loop so
 * short that many misses are in flight, and then does the work on warm lines. Hashing twice is cheaper than scratch
 * space would be. Each kind has its own stage loops, so the JIT compiles them for that kind alone.
 */
public abstract class AbstractFilter implements MembershipFilter {
    private static final int STAGE = 64;
    private static final int WARM_STAGE = 1024;
    private static final long CACHE_BYTES = 1 << 21;

    protected final Image image;
    protected final Words words;
    protected final KeyRecipe recipe;
    private final long salt;

    protected AbstractFilter(Image image) {
        this.image = image;
        this.words = image.body();
        this.recipe = image.request().notes().recipe();
        this.salt = Mix.next(image.request().seed());
    }

    /** Loads the lines that the keys will need, and returns any value that depends on every load. */
    protected abstract long touch(long[] keys, int from, int to);

    /** Appends to {@code hits} after its first {@code found} entries, and returns the new total. */
    protected abstract int selectStage(long[] keys, int from, int to, int[] hits, int found);

    protected final long hash(long key) {
        return Mix.hash(key, salt);
    }

    @Override
    public boolean mightContain(String text) {
        return mightContain(recipe.key(text));
    }

    @Override
    public final int select(long[] keys, int offset, int count, int[] hits) {
        int end = checkBatch(keys, offset, count, hits);
        int found = 0;
        for (int from = offset, to; from < end; from = to) {
            to = beginStage(keys, from, end);
            found = selectStage(keys, from, to, hits, found);
        }
        return found;
    }

    /** Returns the batch's end. */
    protected final int checkBatch(long[] keys, int offset, int count, int[] results) {
        words.beginRead();
        Objects.checkFromIndexSize(offset, count, keys.length);
        if (results.length < count) {
            throw new IllegalArgumentException(
                    "the result array has room for " + results.length + " of " + count + " keys");
        }
        return offset + count;
    }

    /** Warms the lines of the stage that starts at {@code from}, and returns its end. */
    protected final int beginStage(long[] keys, int from, int end) {
        if (!outgrowsCache(bodyBytes())) {
            return from + Math.min(WARM_STAGE, end - from);
        }
        int to = from + Math.min(STAGE, end - from);
        if (touch(keys, from, to) == Mix.GOLDEN) {
            // Harmless, but the JIT must keep the loads to find out.
            Thread.onSpinWait();
        }
        return to;
    }

    protected static boolean outgrowsCache(long bytes) {
        return bytes > CACHE_BYTES;
    }

    /** A stage by single look-ups, for when the quick way was disturbed or does not exist. */
    protected final int selectOneByOne(long[] keys, int from, int to, int[] hits, int found) {
        int total = found;
        for (int i = from; i < to; i++) {
            hits[total] = i;
            total += mightContain(keys[i]) ? 1 : 0;
        }
        return total;
    }

    protected long bodyBytes() {
        return words.bytes();
    }

    /** The body, piece by piece, in a state that holds every acknowledged key however slowly it is read. */
    protected List<MemorySegment> snapshot(Arena scratch) {
        return List.of(words.segment());
    }

    @Override
    public final long writeTo(OutputStream out) {
        words.beginRead();
        try (Arena scratch = Arena.ofConfined()) {
            return Seal.write(image.header(), snapshot(scratch), out);
        } catch (IOException e) {
            throw new FilterFileException("cannot write the filter: " + e.getMessage(), e);
        }
    }

    /** A copy, writable if the kind can be, that is valid while the arena is. */
    public final Draft copy(Arena scratch) {
        words.beginRead();
        List<MemorySegment> pieces = snapshot(scratch);
        return Draft.startingWith(image.header().sealedWith(Seal.size(pieces)).thawed(), pieces, rest -> {});
    }

    @Override
    public final FilterInfo info() {
        Header header = image.header();
        Request request = header.request();
        return new FilterInfo(
                request.kind(),
                request.keys(),
                request.rate(),
                request.seed(),
                Duration.ofMillis(request.windowMillis()),
                recipe,
                request.notes().labels(),
                header.totalBytes() - header.bodyBytes() + bodyBytes(),
                header.sealed(),
                header.layout().toString());
    }

    protected final FilterFullException full(int handled, int results) {
        Request request = image.request();
        return new FilterFullException(
                "the " + request.kind() + " filter is full; it was sized for " + request.keys() + " keys",
                handled,
                results);
    }

    protected final FilterStats stats(double fill, double keys, double tableRate, boolean crowded) {
        double rate = Math.min(1, tableRate + Mix.digestFloor(Math.round(keys)));
        return new FilterStats(
                fill,
                Math.round(keys),
                rate,
                crowded || rate > 1.1 * image.request().rate());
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
        if (!image.request().preparesKeysAs(peer.image.request())) {
            requireSame("recipe", mine.recipe(), theirs.recipe());
        }
        if (!canTakeFrom(peer.image.header().layout())) {
            requireSame("size", size(mine), size(theirs));
        }
        peer.words.beginRead();
        return peer;
    }

    protected boolean canTakeFrom(Layout other) {
        return image.header().layout().equals(other);
    }

    private static String size(FilterInfo info) {
        return "keys=" + info.keys() + ", rate=" + info.falsePositiveRate() + " (" + info.layout() + ")";
    }

    private static void requireSame(String field, Object mine, Object theirs) {
        if (!mine.equals(theirs)) {
            throw new IllegalArgumentException("the filters differ in " + field + ": " + mine + " and " + theirs);
        }
    }

    @Override
    public void preTouch() {
        words.beginRead();
        words.preTouch();
    }

    public final void force() {
        words.beginRead();
        image.region().force();
    }

    @Override
    public final void close() {
        image.close();
    }
}
