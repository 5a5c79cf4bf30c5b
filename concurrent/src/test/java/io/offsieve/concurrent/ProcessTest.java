package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.DedupeSpec;
import io.offsieve.Deduplicator;
import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import io.offsieve.testing.Board;
import io.offsieve.testing.Checks;
import io.offsieve.testing.Child;
import io.offsieve.testing.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(300)
class ProcessTest {
    private static final int KEYS = 2000;

    @TempDir
    Path directory;

    private final List<Child> children = new ArrayList<>();

    @AfterEach
    void endChildren() {
        children.forEach(Child::close);
    }

    private void orderAll(Object order) throws IOException {
        for (Child child : children) {
            child.send(order);
        }
    }

    private void expectAll(String reply) throws IOException {
        for (Child child : children) {
            child.expect(reply);
        }
    }

    /** Opens each path it is sent, and adds its own keys there. */
    static final class Adder {
        public static void main(String[] args) throws IOException {
            Board board = new Board(Path.of(args[3]), 1);
            int writers = Integer.parseInt(args[2]);
            long rounds = 0;
            for (String path : Child.orders()) {
                try (MembershipFilter filter = Filters.openOrCreate(
                        Subject.valueOf(args[0]).spec((long) Math.abs(writers) * KEYS, 0.01),
                        OffHeap.file(Path.of(path)))) {
                    // A negative count means that others write too, so there is nobody to wait for.
                    board.meet(0, ++rounds * writers);
                    Subject.addRange(filter, Long.parseLong(args[1]) * KEYS, (Long.parseLong(args[1]) + 1) * KEYS);
                }
                System.out.println("done");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void twoProcessesOnOneSmallFilterLoseNothing(Subject kind) throws IOException {
        IntStream.range(0, 2)
                .forEach(i -> children.add(new Child(Adder.class, kind, i, 2, directory.resolve("board"))));
        try (MembershipFilter serial = kind.filled(2 * KEYS, 0.01)) {
            for (int round = 0; round < 60; round++) {
                Path file = directory.resolve("round" + round);
                orderAll(file);
                expectAll("done");
                try (MembershipFilter shared = Filters.openReadOnly(OffHeap.file(file))) {
                    Checks.assertHolds(shared, 0, 2 * KEYS);
                    // In the other kinds, where a key lies depends on the order of arrival.
                    if (kind == Subject.BLOOM || kind == Subject.COUNTING || kind == Subject.GUAVA) {
                        assertThat(Checks.bytes(shared)).isEqualTo(Checks.bytes(serial));
                    }
                }
            }
        }
    }

    @Test
    void racersForANewPathAllGetOneWholeFilter() throws Exception {
        IntStream.range(0, 4)
                .forEach(i -> children.add(new Child(Adder.class, Subject.BLOOM, i, -6, directory.resolve("board"))));
        for (int round = 0; round < 50; round++) {
            Path folder = Files.createDirectory(directory.resolve("round" + round));
            Storage storage = OffHeap.file(folder.resolve("filter"));
            orderAll(folder.resolve("filter"));
            Checks.inParallel(3, thread -> {
                if (thread == 2) {
                    openOnceItExists(storage).close();
                    return;
                }
                try (BloomFilter filter = Filters.openOrCreate(BloomSpec.of(6 * KEYS, 0.01), storage)) {
                    Subject.addRange(filter, (4L + thread) * KEYS, (5L + thread) * KEYS);
                }
            });
            expectAll("done");
            try (MembershipFilter filter = Filters.openReadOnly(storage)) {
                Checks.assertHolds(filter, 0, 6 * KEYS);
            }
            assertThat(Checks.names(folder)).containsExactly("filter");
        }
    }

    private static MembershipFilter openOnceItExists(Storage storage) {
        while (true) {
            try {
                return Filters.openReadOnly(storage);
            } catch (FilterFileException e) {
                assertThat(e).hasMessageContaining("no such file");
            }
        }
    }

    /** Tries every id, meeting the others every so often, on a clock that follows the ids. It counts its wins. */
    static final class Racer {
        public static void main(String[] args) throws IOException {
            int ids = Integer.parseInt(args[1]);
            int racers = Integer.parseInt(args[2]);
            int stride = Integer.parseInt(args[3]);
            long skew = Long.parseLong(args[4]);
            Board board = new Board(Path.of(args[0], "board"), ids / 16 + 2);
            AtomicLong now = new AtomicLong();
            DedupeSpec spec = DedupeSpec.of(ids, 1e-9).withClock(() -> Instant.ofEpochMilli(now.get() + skew));
            boolean windowed = Boolean.parseBoolean(args[5]);
            try (Deduplicator seen = Filters.openOrCreate(
                    windowed ? spec.withWindow(Duration.ofMillis(ids / 4)) : spec,
                    OffHeap.file(Path.of(args[0], "ids")))) {
                for (int id = 0; id < ids; id++) {
                    if (id % stride == 0) {
                        board.meet(0, (id / stride + 1L) * racers);
                    }
                    now.set(id);
                    if (seen.addIfAbsent(id)) {
                        board.add(1 + id / 16, 1L << (id % 16 * 4));
                    }
                }
            }
            System.out.println("done");
        }
    }

    @ParameterizedTest
    @CsvSource({"100000,2,1,false", "100000,2,1,true", "10000000,4,2000,true"})
    void racingProcessesHaveExactlyOneWinnerPerId(int ids, int racers, int stride, boolean windowed)
            throws IOException {
        Board board = new Board(directory.resolve("board"), ids / 16 + 2);
        IntStream.range(0, racers)
                .forEach(i -> children.add(new Child(Racer.class, directory, ids, racers, stride, i % 2, windowed)));
        expectAll("done");
        assertThat(IntStream.range(0, ids / 16).filter(word -> board.get(1 + word) != 0x1111111111111111L))
                .isEmpty();
    }
}
