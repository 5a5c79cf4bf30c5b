package io.offsieve.internal.kind.grant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.offsieve.CalendarWindow;
import io.offsieve.CapSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.FrequencyCap;
import io.offsieve.SizedSpec;
import io.offsieve.WindowedFilter;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.Stepping;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs a deduplicator or a cap through a year at its capacity, beside an exact model. The properties
 * {@code offsieve.soakSeed} and {@code offsieve.yearKeys} choose the run.
 */
@ExtendWith(Stepping.class)
class YearTest {
    private static final long HOUR = 3_600_000;
    private static final long DAY = 24 * HOUR;
    private static final long START = 1_800_000_000_000L;
    private static final CalendarWindow TRADING_DAY =
            CalendarWindow.days(ZoneId.of("America/New_York")).startingAt(LocalTime.of(17, 0));

    /** A limit of the model, with the earliest time whose grants count at a given time. */
    private record Rule(int grants, LongUnaryOperator earliest) {}

    private static final class Grant {
        final long key;
        final long time;
        boolean takenBack;

        /** Around a wrong reading, the filter may keep a grant for as long as that reading would. */
        boolean nearWrongReading;

        Grant(long key, long time) {
            this.key = key;
            this.time = time;
        }
    }

    private final SplittableRandom random = new SplittableRandom(Long.getLong("offsieve.soakSeed", 1));
    private final Map<Long, ArrayDeque<Grant>> grantsByKey = new HashMap<>();
    private final ArrayDeque<Grant> counting = new ArrayDeque<>();
    private final ArrayDeque<Grant> expired = new ArrayDeque<>();
    private final List<Double> accessesPerCall = new ArrayList<>();
    private long now = START;
    private long clockError;
    private long lastWrongReading;
    private final InstantSource clock = () -> Instant.ofEpochMilli(now + clockError);

    private SizedSpec<?, ? extends WindowedFilter> spec;
    private WindowedFilter filter;
    private List<Rule> rules;
    private long window;
    private long slack;
    private long capacity;
    private long live;
    private long calls;
    private long nextKey;

    @ParameterizedTest
    @ValueSource(strings = {"five minutes", "trading day", "hour and day", "hour and trading day"})
    void aYearAgreesWithTheModel(String scenario) {
        choose(scenario);
        live();
    }

    private void choose(String scenario) {
        boolean brief = scenario.equals("five minutes");
        capacity = Long.getLong("offsieve.yearKeys", 60) * (brief ? 1 : 10);
        window = brief ? HOUR / 12 : DAY;
        Rule hourly = new Rule(3, time -> time - HOUR);
        LongUnaryOperator period =
                time -> TRADING_DAY.startOf(Instant.ofEpochMilli(time)).toEpochMilli();
        DedupeSpec dedupe = DedupeSpec.of(capacity, 1e-9).withClock(clock);
        CapSpec cap = CapSpec.of(capacity, 1e-9, 3)
                .withWindow(Duration.ofHours(1))
                .withExpectedGrants(capacity)
                .withClock(clock);
        switch (scenario) {
            case "five minutes" ->
                set(dedupe.withWindow(Duration.ofMinutes(5)), window / 16, new Rule(1, time -> time - window));
            case "trading day" -> set(dedupe.withWindow(TRADING_DAY), 0, new Rule(1, period));
            case "hour and day" ->
                set(cap.andLimit(10, Duration.ofDays(1)), HOUR / 8, hourly, new Rule(10, time -> time - DAY));
            default -> set(cap.andLimit(10, TRADING_DAY), HOUR / 8, hourly, new Rule(10, period));
        }
    }

    private void set(SizedSpec<?, ? extends WindowedFilter> chosen, long slackMillis, Rule... limits) {
        spec = chosen;
        slack = slackMillis == 0 ? 0 : slackMillis + 2;
        rules = List.of(limits);
        filter = InMemory.create(spec);
    }

    private void live() {
        long firstCapacity = capacity;
        for (long nextGrowth = START + 60 * DAY; now < START + 365 * DAY; ) {
            calls = 0;
            int accesses = Scheduler.countSteps(this::passAWindow);
            accessesPerCall.add((double) accesses / calls);
            if ((now - START) % (7 * DAY) > 5 * DAY && random.nextInt(4) == 0) {
                now += 2 * DAY;
            }
            if (now > nextGrowth) {
                capacity += firstCapacity / 3;
                filter.growTo(capacity);
                nextGrowth += 100 * DAY;
            }
            if (random.nextLong(20 * DAY) < window) {
                filter = InMemory.restore(spec, Checks.bytes(filter));
            }
        }
        accessesPerCall.sort(null);
        assertThat(accessesPerCall.getLast())
                .as("accesses per call in the worst window")
                .isLessThanOrEqualTo(2 * accessesPerCall.get(accessesPerCall.size() / 2));
        assertThat(filter.info().keys()).isEqualTo(capacity).isGreaterThan(firstCapacity);
    }

    /** Steady traffic, one batch followed by a window and a millisecond of quiet, or a few bursts. */
    private void passAWindow() {
        long offers = capacity * 3 / 2;
        long bursts = new long[] {offers, offers, 1, 1 + random.nextInt(8)}[random.nextInt(4)];
        long wrongAt = random.nextLong(DAY) < window ? random.nextLong(offers) : -1;
        for (long offer = 0; offer < offers; offer++) {
            if (offer == wrongAt) {
                readWrongly();
            }
            act();
            if ((offer + 1) % (offers / bursts) == 0) {
                now += bursts == 1 ? window + 1 : random.nextLong(1 + 2 * window / bursts);
            }
        }
    }

    private void readWrongly() {
        lastWrongReading = now;
        counting.reversed().stream()
                .takeWhile(grant -> grant.time >= now - slack)
                .forEach(grant -> grant.nearWrongReading = true);
        int sort = random.nextInt(4);
        clockError = new long[] {HOUR, 30 * DAY, -HOUR, 999 * now}[sort];
        if (sort == 3) {
            assertThatThrownBy(() -> ask(-1)).hasMessageContaining("too large to be milliseconds");
        } else {
            // This caller is answered by its own clock, so its key is not judged.
            ask(-1 - nextKey++);
        }
        clockError = 0;
        // Two wrong readings in a row would bear each other out, and so would a wrong one and a long pause.
        assertThat(takeBack(Long.MIN_VALUE)).isFalse();
    }

    private void act() {
        for (long earliest = rules.getLast().earliest.applyAsLong(now);
                !counting.isEmpty() && counting.peek().time < earliest; ) {
            live -= counting.peek().takenBack ? 0 : 1;
            expired.add(counting.remove());
        }
        while (!expired.isEmpty() && expired.peek().time < now - 4 * window) {
            long key = expired.remove().key;
            grantsByKey.computeIfPresent(
                    key, (_, grants) -> grants.isEmpty() || grants.getLast().time < now - 4 * window ? null : grants);
        }
        calls++;
        int action = random.nextInt(20);
        // A cap's keys come back often, and a few of them very often.
        long recent = nextKey - 1 - random.nextLong(1 + random.nextLong(3 * capacity));
        long key = action < 12 && rules.size() == 1
                ? nextKey++
                : rules.size() == 1 ? Math.max(0, recent) : random.nextLong(1 + random.nextLong(capacity / 4));
        if (action == 0 && !counting.isEmpty()) {
            undo(counting.getLast().key);
        } else if (live < capacity || !isUnderLimits(key, false)) {
            offer(key);
        } else {
            filter.mightContain(key);
        }
    }

    private boolean isUnderLimits(long key, boolean withSlack) {
        ArrayDeque<Grant> grants = grantsByKey.get(key);
        for (Rule rule : grants == null ? List.<Rule>of() : rules) {
            long earliest = rule.earliest.applyAsLong(now) - (withSlack ? slack : 0);
            int counted = 0;
            for (Grant grant : grants) {
                counted += grant.time >= earliest || (withSlack && grant.nearWrongReading) ? 1 : 0;
            }
            if (counted >= rule.grants) {
                return false;
            }
        }
        return true;
    }

    private void offer(long key) {
        boolean granted = ask(key);
        if (granted ? !isUnderLimits(key, false) : isUnderLimits(key, true)) {
            fail(
                    "key %d was %s at %s",
                    key, granted ? "granted past a limit" : "refused without cause", Instant.ofEpochMilli(now));
        }
        if (granted) {
            Grant grant = new Grant(key, now);
            grant.nearWrongReading = now <= lastWrongReading + Math.max(slack, 1000);
            ArrayDeque<Grant> grants = grantsByKey.computeIfAbsent(key, _ -> new ArrayDeque<>(2));
            grants.removeIf(old -> old.time < now - 4 * window);
            grants.add(grant);
            counting.add(grant);
            live++;
        }
    }

    private void undo(long key) {
        Grant latest = grantsByKey.get(key).peekLast();
        if (latest != null && latest.time >= rules.getLast().earliest.applyAsLong(now)) {
            if (!takeBack(key)) {
                fail("key %d could not be taken back at %s", key, Instant.ofEpochMilli(now));
            }
            grantsByKey.get(key).removeLast().takenBack = true;
            live--;
        }
    }

    private boolean ask(long key) {
        return filter instanceof FrequencyCap cap ? cap.tryIncrement(key) : ((Deduplicator) filter).addIfAbsent(key);
    }

    private boolean takeBack(long key) {
        return filter instanceof FrequencyCap cap ? cap.refund(key) : ((Deduplicator) filter).release(key);
    }
}
