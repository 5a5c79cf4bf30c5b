package io.offsieve.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;

/**
 * The stores that one writer made to a filter's memory, to be replayed to any point. It works in a test that runs with
 * {@link Stepping}.
 *
 * <p>A replay that stops is a kill: no {@code finally} block has run, so the writer's lock is still held. A replay also
 * takes the liberties that compilers and processors may take. Stores between two fences land in any order, and a
 * reader's load may return what the word held at the reader's last fence. So a missing fence fails on every machine.
 */
public final class Recording {
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG;

    private record Store(long offset, long value) {}

    private final MemorySegment memory;
    private final MemorySegment start;
    private final MemorySegment stale;
    private final List<List<Store>> betweenFences = new ArrayList<>();

    /** Runs the writer. */
    public Recording(MemorySegment memory, Runnable writer) {
        this.memory = memory;
        this.start = InMemory.allocate(memory.byteSize()).copyFrom(memory);
        this.stale = InMemory.allocate(memory.byteSize()).copyFrom(memory);
        Recorder recorder = new Recorder();
        Steps.observe(recorder, writer);
        recorder.storeFence();
        assertThat(betweenFences).as("recorded stores").isNotEmpty();
    }

    private final class Recorder implements Steps.Observer {
        private final List<Store> unfenced = new ArrayList<>();

        @Override
        public void beforeStep() {
            for (long at; (at = memory.mismatch(stale)) >= 0; ) {
                Store store = new Store(at & -Long.BYTES, memory.get(WORD, at & -Long.BYTES));
                unfenced.add(store);
                stale.set(WORD, store.offset, store.value);
            }
        }

        @Override
        public void storeFence() {
            beforeStep();
            if (!unfenced.isEmpty()) {
                betweenFences.add(List.copyOf(unfenced));
                unfenced.clear();
            }
        }
    }

    /** Stores to one word keep their order. */
    private List<Store> reordered(SplittableRandom random) {
        List<Store> order = new ArrayList<>();
        for (List<Store> group : betweenFences) {
            for (List<Store> left = new ArrayList<>(group); !left.isEmpty(); ) {
                long offset = left.get(random.nextInt(left.size())).offset;
                int earliest = 0;
                while (left.get(earliest).offset != offset) {
                    earliest++;
                }
                order.add(left.remove(earliest));
            }
        }
        return order;
    }

    private static void apply(List<Store> stores, MemorySegment target) {
        stores.forEach(store -> target.set(WORD, store.offset, store.value));
    }

    /** Kills the writer after each of its stores in turn, and runs the aftermath on the memory as it is left. */
    public void forEachKill(long seed, Runnable aftermath) {
        List<Store> order = reordered(new SplittableRandom(seed));
        for (int made = 0; made <= order.size(); made++) {
            apply(order.subList(0, made), memory.copyFrom(start));
            aftermath.run();
        }
    }

    /** Kills the writer at one point. */
    public void kill(SplittableRandom random) {
        List<Store> order = reordered(random);
        apply(order.subList(0, random.nextInt(order.size())), memory.copyFrom(start));
    }

    /**
     * Runs a reader, which must not write, again and again. Each time the writer stands at some point, and then goes on
     * in bursts between the reader's steps.
     *
     * @param reader takes the number of the run, and is called twice with each
     */
    public void replayUnder(long seed, int runs, IntConsumer reader) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Store> order = reordered(random);
        for (int i = 0; i < runs; i++) {
            int run = i;
            int made = random.nextInt(order.size());
            apply(order.subList(0, made), memory.copyFrom(start));
            stale.copyFrom(memory);
            // A reader may spin for long before it does what matters, so the first burst is placed from its end.
            int steps = Scheduler.countSteps(() -> reader.accept(run));
            Steps.observe(new Replay(random, order, made, steps - upTo(random, steps)), () -> reader.accept(run));
        }
    }

    /** From 1 to a limit, with each order of magnitude about as likely as any other. */
    private static int upTo(SplittableRandom random, int limit) {
        return (int) Math.pow(limit + 1, random.nextDouble());
    }

    private final class Replay implements Steps.Observer {
        private final SplittableRandom random;
        private final List<Store> order;
        private int made;
        private int madeAtFence;
        private int stepsToBurst;

        Replay(SplittableRandom random, List<Store> order, int made, int stepsToBurst) {
            this.random = random;
            this.order = order;
            this.made = made;
            this.madeAtFence = made;
            this.stepsToBurst = stepsToBurst;
        }

        @Override
        public void beforeStep() {
            if (stepsToBurst-- == 0) {
                int from = made;
                made = Math.min(order.size(), from + upTo(random, 100));
                apply(order.subList(from, made), memory);
                stepsToBurst = upTo(random, 500) - 1;
            }
        }

        @Override
        public void loadFence() {
            if (madeAtFence < made) {
                apply(order.subList(madeAtFence, made), stale);
                madeAtFence = made;
            }
        }

        @Override
        public MemorySegment visible(MemorySegment part) {
            return madeAtFence < made && memory.asOverlappingSlice(part).isPresent() && random.nextBoolean()
                    ? stale.asSlice(part.address() - memory.address(), part.byteSize())
                    : part;
        }
    }
}
