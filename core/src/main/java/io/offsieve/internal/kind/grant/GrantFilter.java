package io.offsieve.internal.kind.grant;

import io.offsieve.FilterClock;
import io.offsieve.FilterFileException;
import io.offsieve.FilterFullException;
import io.offsieve.FilterKind;
import io.offsieve.FilterStats;
import io.offsieve.KeyRecipe;
import io.offsieve.WindowedFilter;
import io.offsieve.internal.filter.AbstractFilter;
import io.offsieve.internal.filter.WindowSettings;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Words;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** What a deduplicator and a frequency cap share: all but the verbs. {@link GrantTable} has the protocol. */
abstract class GrantFilter extends AbstractFilter implements WindowedFilter {
    /** Steady traffic at capacity keeps a few percent more than that, for the length of the slack. */
    private static final double SATURATED_UTILISATION = 1.15;

    final Grants table;

    GrantFilter(StoredFilter stored, Grants table) {
        super(stored);
        this.table = table;
    }

    static GrantFilter over(StoredFilter stored, Grants table) {
        return stored.request().kind() == FilterKind.CAP ? new Cap(stored, table) : new Dedupe(stored, table);
    }

    final boolean grant(long key, int limit) {
        words.beginWrite();
        int outcome = table.tryGrant(hash(key), limit, table.tick());
        if (outcome == Grants.NO_ROOM) {
            throw full(0, 0);
        }
        return outcome == Grants.GRANTED;
    }

    final int grantAll(long[] keys, int offset, int count, int[] granted, int limit) {
        words.beginWrite();
        int end = checkBatch(keys.length, offset, count, granted);
        int given = 0;
        for (int from = offset, size; from < end; from += size) {
            size = Math.min(CHUNK, end - from);
            given = grantChunk(beginChunk(keys, from, size), size, from, from - offset, granted, given, limit);
        }
        return given;
    }

    final int grantAll(String[] texts, int offset, int count, int[] granted, int limit) {
        words.beginWrite();
        int end = checkBatch(texts.length, offset, count, granted);
        // A text that is refused after some grants would hide them from the caller, so all are checked first.
        for (int i = offset + CHUNK; i < end; i++) {
            long _ = recipe.form() == KeyRecipe.Form.TEXT ? texts[i].length() : recipe.key(texts[i]);
        }
        int given = 0;
        for (int from = offset, size; from < end; from += size) {
            size = Math.min(CHUNK, end - from);
            given = grantChunk(beginChunk(texts, from, size), size, from, from - offset, granted, given, limit);
        }
        return given;
    }

    private int grantChunk(
            long[] hashes, int count, int first, int handled, int[] granted, int givenBefore, int limit) {
        prefetch(hashes, count);
        int given = givenBefore;
        int i = 0;
        try {
            for (long moment = table.tick(); i < count; i++) {
                int outcome = table.tryGrant(hashes[i], limit, moment);
                if (outcome == Grants.NO_ROOM) {
                    break;
                }
                granted[given] = first + i;
                given += outcome;
            }
        } catch (FilterFileException cannotGrow) {
            throw (FilterFullException) full(handled + i, given).initCause(cannotGrow);
        }
        if (i < count) {
            throw full(handled + i, given);
        }
        return given;
    }

    final boolean takeBack(long key) {
        words.beginWrite();
        return table.takeBack(hash(key), table.tick());
    }

    @Override
    public final boolean mightContain(long key) {
        words.beginRead();
        return table.holds(hash(key));
    }

    @Override
    protected final long touch(long[] hashes, int count) {
        long seen = 0;
        for (int i = 0; i < count; i++) {
            seen += table.touch(hashes[i]);
        }
        return seen;
    }

    @Override
    protected final int selectChunk(long[] hashes, int count, int first, int[] hits, int found) {
        prefetch(hashes, count);
        long moment = table.peek();
        int total = found;
        for (int i = 0; i < count; i++) {
            hits[total] = first + i;
            total += table.holds(hashes[i], moment) ? 1 : 0;
        }
        return total;
    }

    @Override
    public final void clear() {
        words.beginWrite();
        table.clear();
    }

    @Override
    public final void growTo(long keys) {
        words.beginWrite();
        table.growTo(keys);
    }

    @Override
    public final FilterClock clock() {
        words.beginRead();
        return table.clock();
    }

    @Override
    protected final long capacity() {
        return table.capacity();
    }

    @Override
    protected final String whyFull() {
        double growth = (double) capacity() / stored.request().keys();
        long grants = Math.round(growth * stored.request().settings().number(WindowSettings.GRANTS));
        String sizing = super.whyFull() + (grants == 0 ? "" : " and " + grants + " grants");
        long secondsAhead = table.millisAheadOfClock() / 1000;
        return secondsAhead == 0
                ? sizing
                : sizing + ", and its time is " + secondsAhead + " s ahead of the clock, which holds up expiry."
                        + " If a wrong clock took it there, clear the filter";
    }

    @Override
    protected final long bodyBytes() {
        return table.bodyBytes();
    }

    @Override
    protected final List<MemorySegment> snapshot(Arena scratch) {
        return table.snapshot(scratch);
    }

    @Override
    protected final List<Words> parts() {
        return table.parts();
    }

    @Override
    public final FilterStats computeStats() {
        beginScan();
        Grants.Usage usage = table.usage();
        return stats(
                usage.fill(),
                (double) usage.keys(),
                usage.rate(),
                usage.utilisation() > SATURATED_UTILISATION,
                usage.utilisation());
    }
}
