package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.CapSpec;
import io.offsieve.FrequencyCap;
import io.offsieve.offheap.OffHeap;
import io.offsieve.testing.Board;
import io.offsieve.testing.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills or stops a child JVM that grants, refunds, grows, clears and misreads its clock, beside this one asking for the
 * same keys. It runs a fifth of {@code offsieve.faultRounds}.
 */
@Timeout(120)
class GrantFaultHarnessTest {
    private static final int KEYS = 40_000;
    private static final int LIMIT = 2;

    // The board's counters. From the last one on, each key has one for the grants that were acknowledged.
    private static final int TIME = 0;
    private static final int VICTIM_AT = 1;
    private static final int GRANTS = 2;

    @TempDir
    Path directory;

    static IntStream rounds() {
        return IntStream.range(0, Integer.getInteger("offsieve.faultRounds", 42) / 5);
    }

    /** A millisecond passes with each call, so the short window keeps turning, and the long one holds the whole round. */
    private static CapSpec spec(Board board, long[] clockError) {
        return CapSpec.of(500, 1e-9, 100)
                .withWindow(Duration.ofSeconds(20))
                .andLimit(LIMIT, Duration.ofHours(1))
                .withGrowthLimit(1_000_000)
                .withClock(() -> Instant.ofEpochMilli(board.get(TIME) + clockError[0]));
    }

    private static void askAndRefundOnce(FrequencyCap cap, Board board, int key) {
        board.add(TIME, 1);
        if (cap.tryIncrement(key) && !cap.refund(key)) {
            throw new AssertionError("a grant could not be refunded");
        }
        while (cap.tryIncrement(key)) {
            board.add(GRANTS + key, 1);
        }
    }

    @ParameterizedTest
    @MethodSource("rounds")
    void theSurvivorGoesOnAndNoLimitIsPassed(int round) throws Exception {
        Board board = new Board(directory.resolve("board"), GRANTS + KEYS);
        CapSpec spec = spec(board, new long[1]);
        try (FrequencyCap cap = Filters.create(spec, OffHeap.file(directory.resolve("cap")));
                FrequencyCap cleared = Filters.create(spec, OffHeap.file(directory.resolve("cleared")));
                Child victim = new Child(Victim.class, directory)) {
            victim.expect("ready");
            int hitAt = new SplittableRandom(round).nextInt(KEYS / 2);
            for (int key = 0; key < KEYS; key++) {
                while (key <= hitAt && board.get(VICTIM_AT) < key && victim.isAlive()) {
                    LockSupport.parkNanos(10_000);
                }
                if (key == hitAt) {
                    assertThat(victim.isAlive())
                            .as("the victim is still at work")
                            .isTrue();
                    if (round % 2 == 0) {
                        victim.close();
                    } else {
                        victim.signal("STOP");
                    }
                }
                askAndRefundOnce(cap, board, key);
            }
            assertThat(IntStream.range(0, KEYS).filter(key -> board.get(GRANTS + key) > LIMIT || cap.tryIncrement(key)))
                    .isEmpty();
            assertThat(IntStream.range(0, KEYS).filter(key -> board.get(GRANTS + key) < LIMIT))
                    .as("keys with a grant that nobody received")
                    .hasSizeLessThanOrEqualTo(1);
            cleared.clear();
            assertThat(LongStream.range(0, 300)
                            .filter(i -> cleared.tryIncrement(i / 3))
                            .count())
                    .isEqualTo(200);
        }
    }

    static final class Victim {
        public static void main(String[] args) throws IOException {
            Path directory = Path.of(args[0]);
            Board board = new Board(directory.resolve("board"), GRANTS + KEYS);
            long[] clockError = new long[1];
            FrequencyCap cap = Filters.open(spec(board, clockError), OffHeap.file(directory.resolve("cap")));
            FrequencyCap cleared = Filters.open(spec(board, clockError), OffHeap.file(directory.resolve("cleared")));
            ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
            System.out.println("ready");
            for (int step = 0; step % 4096 != 0 || parent.isAlive(); step++) {
                // Past its last key it stays busy until it is hit.
                int key = Math.min(step, KEYS - 1);
                if (step == 1000) {
                    clockError[0] = Duration.ofDays(1).toMillis();
                    cap.tryIncrement(-1);
                    clockError[0] = 0;
                }
                if (step < KEYS) {
                    askAndRefundOnce(cap, board, key);
                    board.add(VICTIM_AT, 1);
                }
                if (!cleared.tryIncrement(step % 7)) {
                    cleared.clear();
                }
            }
        }
    }
}
