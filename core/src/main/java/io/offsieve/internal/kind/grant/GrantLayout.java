package io.offsieve.internal.kind.grant;

import io.offsieve.FilterKind;
import io.offsieve.MembershipFilter;
import io.offsieve.SizedSpec;
import io.offsieve.WindowedSpec;
import io.offsieve.internal.filter.Layout;
import io.offsieve.internal.filter.WindowSettings;
import io.offsieve.internal.format.Request;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Bits;
import io.offsieve.internal.memory.Limits;
import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.platform.HostClocks;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;

/**
 * The geometry of a deduplicator or a cap: a directory of {@link Stages}, their {@link Buckets}, and the {@link Timeline}.
 *
 * @param request what the filter was first made for
 * @param countBits the bits of a slot that count grants
 * @param sliceMillis the longest that an epoch lasts, or 0 if no window slides
 * @param ringEpochs the epochs whose ends are kept: a power of two, or 0 without a window
 * @param slotsPerKey the slots that a key takes on average at capacity
 * @param load the share of all slots that are taken at capacity
 */
record GrantLayout(Request request, int countBits, long sliceMillis, int ringEpochs, double slotsPerKey, double load)
        implements Layout {
    // A window leaves room for the grants that have expired but whose slots cannot be reused yet; see Timeline.
    private static final double WINDOW_LOAD = 0.62;
    private static final double LASTING_LOAD = 0.747;

    /** A small table gets these on top, against an uneven draw. */
    private static final int SPARE_BUCKETS = 3;

    /** More live slots than an absent key meets in one stage, on average, at either load. */
    private static final double SLOTS_COMPARED = 20;

    private static final int DEDUPE_SLACKS_PER_WINDOW = 16;
    private static final int CAP_SLACKS_PER_WINDOW = 8;
    private static final int MAX_SLICES = 32_000;

    /** Epochs that a window can hold on top of its slices: those that end because they are crowded, or at a jump. */
    private static final int SPARE_EPOCHS = 128;

    /** A wrong clock reading can end an epoch too, and a calendar's period has time for many of those. */
    private static final int CALENDAR_EPOCHS = 1024;

    GrantLayout {
        Limits.require("count bits", countBits, 1, 20);
        Limits.require("slice length", sliceMillis, 0, WindowSettings.MAX_MILLIS);
        Limits.require(
                "ring size",
                ringEpochs,
                request.windowMillis() == 0 ? 0 : SPARE_EPOCHS,
                Math.min(Timeline.MAX_RING_EPOCHS, Integer.highestOneBit(ringEpochs)));
        Limits.require("keys", request.keys(), 1, Request.MAX_KEYS);
        Limits.require("growth limit", request.settings().number(WindowSettings.GROWTH_LIMIT), 0, Request.MAX_KEYS);
        if (!(slotsPerKey > 0 && load > 0 && load < 1)
                || !WindowSettings.ALL.containsAll(request.settings().values().keySet())) {
            throw new IllegalArgumentException("the load is out of range, or a setting is unknown");
        }
        for (Limit limit : Limit.of(request)) {
            Limits.require("highest limit", limit.grants, 1, Bits.low(countBits));
        }
    }

    static Layout read(Request request, int formatVersion, long[] fields) {
        return formatVersion == 1
                ? Format1Layout.of(request, fields)
                : new GrantLayout(
                        request,
                        Math.toIntExact(fields[0]),
                        fields[1],
                        Math.toIntExact(fields[2]),
                        Double.longBitsToDouble(fields[3]),
                        Double.longBitsToDouble(fields[4]));
    }

    static GrantLayout plan(Request request) {
        List<Limit> limits = Limit.of(request);
        Limit longest = limits.stream()
                .max(Comparator.comparingLong(limit -> limit.millis))
                .orElseThrow();
        long sliceMillis = sliceMillis(request, limits);
        long slices = sliceMillis == 0 ? 0 : Math.ceilDiv(longest.millis, sliceMillis);
        if (slices > MAX_SLICES) {
            throw new IllegalArgumentException("the slack must be at least a 16,000th of the longest window, which is "
                    + Duration.ofMillis(2 * Math.ceilDiv(longest.millis, MAX_SLICES))
                    + "; set a wider one with withSlack");
        }
        boolean windowed = longest.millis > 0;
        long epochs = 2 * slices + (limits.stream().anyMatch(Limit::followsCalendar) ? CALENDAR_EPOCHS : SPARE_EPOCHS);
        // A key takes a slot for each epoch in which it was granted.
        double slotsPerKey = windowed ? Math.min(longest.grants, Math.max(slices, Timeline.CROWDED_SHARE) + 1) : 1;
        long grants = request.settings().number(WindowSettings.GRANTS);
        int mostGrants = limits.stream().mapToInt(limit -> limit.grants).max().orElseThrow();
        GrantLayout layout = new GrantLayout(
                request,
                Integer.SIZE - Integer.numberOfLeadingZeros(mostGrants),
                sliceMillis,
                windowed ? (int) (2 * Long.highestOneBit(epochs - 1)) : 0,
                grants == 0 ? slotsPerKey : Math.min(slotsPerKey, (double) grants / request.keys()),
                windowed ? WINDOW_LOAD : LASTING_LOAD);
        layout.requireRate(request.keys(), 1);
        long growthLimit = request.settings().number(WindowSettings.GROWTH_LIMIT);
        if (growthLimit > request.keys()) {
            layout.requireRate(
                    growthLimit, 1 + Long.SIZE - Long.numberOfLeadingZeros((growthLimit - 1) / request.keys()));
        }
        return layout;
    }

    /** An epoch can last two slices while a clock reading is in doubt, so a slice is half of the slack. */
    private static long sliceMillis(Request request, List<Limit> limits) {
        LongSummaryStatistics sliding = limits.stream()
                .filter(Limit::slides)
                .mapToLong(limit -> limit.millis)
                .summaryStatistics();
        long slack = request.settings().number(WindowSettings.SLACK);
        if (sliding.getCount() == 0 && slack > 0) {
            throw new IllegalArgumentException("only a sliding window has a slack; set the window first");
        }
        int slacks = request.kind() == FilterKind.CAP ? CAP_SLACKS_PER_WINDOW : DEDUPE_SLACKS_PER_WINDOW;
        return sliding.getCount() == 0
                ? 0
                : Math.ceilDiv(slack > 0 ? slack : Math.ceilDiv(sliding.getMin(), slacks), 2);
    }

    /** Refuses a capacity at which this many stages together would err more often than was asked for. */
    void requireRate(long keys, int stages) {
        double lowest = stages * rate(keys) + Mix.digestFloor(keys);
        if (lowest > request.rate()) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT,
                    "a %s filter cannot reach a false-positive rate of %s for %d keys%s; the lowest is %.2g",
                    request.kind(),
                    request.rate(),
                    keys,
                    stages == 1 ? "" : " in " + stages + " stages",
                    lowest));
        }
        long _ = buckets(keys);
    }

    static SizedSpec<?, ?> windowed(WindowedSpec<?, ?> spec, Request request) {
        return request.windowMillis() == 0 ? spec : spec.withWindow(Duration.ofMillis(request.windowMillis()));
    }

    /** The slots that a stage of this capacity is meant to fill. */
    double slots(long keys) {
        return keys * slotsPerKey;
    }

    /** A prime, so that a probe sequence visits no bucket twice. */
    long buckets(long keys) {
        long buckets = Limits.requireFits((slots(keys) / load / Buckets.SLOTS + SPARE_BUCKETS) * Buckets.BYTES)
                / Buckets.BYTES;
        while (!isPrime(buckets)) {
            buckets++;
        }
        return buckets;
    }

    private static boolean isPrime(long number) {
        for (long divisor = 2; divisor * divisor <= number; divisor++) {
            if (number % divisor == 0) {
                return false;
            }
        }
        return true;
    }

    long timelineBytes() {
        return Timeline.RING + (long) ringEpochs * Long.BYTES;
    }

    @Override
    public long[] fields() {
        return new long[] {
            countBits, sliceMillis, ringEpochs, Double.doubleToLongBits(slotsPerKey), Double.doubleToLongBits(load)
        };
    }

    @Override
    public long bodyBytes() {
        return Stages.DIRECTORY_BYTES + buckets(request.keys()) * Buckets.BYTES + timelineBytes();
    }

    @Override
    public int formatVersion() {
        return 2;
    }

    @Override
    public boolean grows() {
        return true;
    }

    @Override
    public double rate(long keys) {
        return Math.min(SLOTS_COMPARED, (double) keys) / (1L << (Buckets.PAYLOAD_BITS - countBits));
    }

    @Override
    public int cacheLines() {
        return Buckets.BYTES / Limits.LINE;
    }

    @Override
    public MembershipFilter attach(StoredFilter stored) {
        return GrantFilter.over(stored, new GrantTable(stored, this, HostClocks.REAL));
    }

    @Override
    public String toString() {
        return "limits of "
                + String.join(
                        " and ", Limit.of(request).stream().map(Limit::toString).toList()) + "; "
                + (Buckets.PAYLOAD_BITS - countBits) + "-bit fingerprints"
                + (sliceMillis == 0 ? "" : "; a slack of " + 2 * sliceMillis + " ms");
    }
}
