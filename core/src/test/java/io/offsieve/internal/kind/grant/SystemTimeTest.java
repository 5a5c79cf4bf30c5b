package io.offsieve.internal.kind.grant;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.CalendarWindow;
import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.internal.filter.Layout;
import io.offsieve.internal.format.StoredFilter;
import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Words;
import io.offsieve.internal.platform.HostClocks;
import io.offsieve.testing.InMemory;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SystemTimeTest {
    private static final long START = 1_800_000_000_000L;
    private static final long HOUR = 3_600_000;

    private static final class Machine extends HostClocks {
        long wall = START;
        long monotonic = 5000;
        long slept;
        String boot = "first";

        void run(long millis) {
            wall += millis;
            monotonic += millis;
        }

        @Override
        public long wallMillis() {
            return wall;
        }

        @Override
        public long monotonicMillis() {
            return monotonic;
        }

        @Override
        public long uptimeMillis() {
            return monotonic + slept;
        }

        @Override
        public String bootName() {
            return boot;
        }
    }

    private final Machine machine = new Machine();
    private final Words timeline = new Words(InMemory.allocate(Timeline.RING), Access.SHARED);

    private SystemTime open(boolean followsCalendar) {
        return new SystemTime(machine, timeline, followsCalendar);
    }

    @ParameterizedTest
    @ValueSource(longs = {HOUR, -HOUR, 500})
    void aStepOfTheClockIsNoPassingTimeForAnyProcess(long step) {
        SystemTime running = open(false);
        machine.wall += step;
        machine.run(7);
        assertThat(open(false).getAsLong()).as("opened after the step").isEqualTo(START + 7);
        assertThat(running.getAsLong()).isEqualTo(START + 7);
        assertThat(running.toWall(START + 7)).isEqualTo(machine.wall);
        machine.boot = "second";
        machine.monotonic = 0;
        machine.run(HOUR);
        assertThat(open(false).getAsLong()).as("after a restart").isEqualTo(START + 7 + HOUR);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sleepIsPassingTime(boolean followsCalendar) {
        SystemTime time = open(followsCalendar);
        machine.wall += HOUR;
        machine.slept += HOUR;
        assertThat(time.getAsLong()).isEqualTo(START + HOUR);
    }

    @Test
    void aCalendarFollowsAStepOnlyOnceItHasLasted() {
        SystemTime time = open(true);
        for (long step : new long[] {HOUR, -HOUR, 24 * HOUR}) {
            machine.wall += step;
            machine.run(30_000);
            assertThat(time.getAsLong()).isEqualTo(START + machine.monotonic - 5000);
        }
        assertThat(open(true).getAsLong()).as("opened during the step").isEqualTo(time.getAsLong());
        machine.run(60_000);
        assertThat(open(true).getAsLong()).as("opened after the grace").isEqualTo(machine.wall);
        assertThat(time.getAsLong()).isEqualTo(machine.wall);
    }

    @Test
    void afterAClearACalendarReturnsFromAWrongDateThatItFollowed() {
        DedupeSpec spec = DedupeSpec.of(100, 1e-9).withWindow(CalendarWindow.days(ZoneOffset.UTC));
        StoredFilter stored = InMemory.stored(spec);
        GrantLayout layout = (GrantLayout) Layout.of(stored.header());
        Deduplicator seen = new Dedupe(stored, new GrantTable(stored, layout, machine));
        for (long step : new long[] {1000 * HOUR, -1000 * HOUR}) {
            machine.wall += step;
            for (int second = 0; second < 70; second++) {
                machine.run(1000);
                seen.addIfAbsent(0);
            }
        }
        seen.clear();
        assertThat(seen.addIfAbsent(1)).isTrue();
        machine.run(HOUR);
        assertThat(seen.addIfAbsent(1)).isFalse();
        machine.run(24 * HOUR);
        assertThat(seen.addIfAbsent(1)).as("on the next day").isTrue();
    }
}
