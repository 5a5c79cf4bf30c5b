package io.offsieve.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * Runs actors one at a time, and decides before each access to filter memory which goes on. A seed therefore names
 * one interleaving. It works in a test that runs with {@link Stepping}. For kills, see {@link Recording}.
 */
public final class Scheduler {

    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());

    private final SplittableRandom random;
    private final int patience;
    private final List<Semaphore> running = new ArrayList<>();

    private Scheduler(long seed) {
        random = new SplittableRandom(seed);
        patience = 2 << random.nextInt(5);
    }

    public static void interleave(long seed, Runnable... actors) {
        Scheduler scheduler = new Scheduler(seed);
        Stream.generate(() -> new Semaphore(0)).limit(actors.length).forEach(scheduler.running::add);
        CompletableFuture<?>[] ends = new CompletableFuture<?>[actors.length];
        for (int i = 0; i < actors.length; i++) {
            Runnable actor = actors[i];
            Semaphore turn = scheduler.running.get(i);
            ends[i] = CompletableFuture.runAsync(() -> scheduler.act(turn, actor), THREADS);
        }
        scheduler.passTurn();
        CompletableFuture.allOf(ends).join();
    }

    private void passTurn() {
        if (!running.isEmpty()) {
            running.get(random.nextInt(running.size())).release();
        }
    }

    private void act(Semaphore turn, Runnable actor) {
        turn.acquireUninterruptibly();
        try {
            Steps.observe(
                    () -> {
                        if (random.nextInt(patience) == 0) {
                            passTurn();
                            turn.acquireUninterruptibly();
                        }
                    },
                    actor);
        } finally {
            running.remove(turn);
            passTurn();
        }
    }

    public static int countSteps(Runnable action) {
        AtomicInteger steps = new AtomicInteger();
        Steps.observe(steps::incrementAndGet, action);
        return steps.get();
    }

    /** Runs {@code interruption} in the middle of {@code action}; returns false if that has fewer steps. */
    public static boolean interrupt(int afterSteps, Runnable action, Runnable interruption) {
        AtomicInteger steps = new AtomicInteger();
        Steps.observe(
                () -> {
                    if (steps.getAndIncrement() == afterSteps) {
                        Steps.unobserved(interruption);
                    }
                },
                action);
        return steps.get() > afterSteps;
    }

    /** Runs {@code interruption} before every step of {@code action}. */
    public static void interruptEachStep(Runnable action, Runnable interruption) {
        Steps.observe(() -> Steps.unobserved(interruption), action);
    }

    /** Tries step 0, 1 and so on, for as long as the trial returns what {@link #interrupt} did and that is true. */
    public static void forEachStep(IntPredicate trial) {
        int step = 0;
        while (trial.test(step)) {
            step++;
        }
        assertThat(step).as("steps that were tried").isPositive();
    }

    /** Runs a scenario with each seed below a number, and names the seed that fails. */
    public static void forEachSeed(int seeds, LongConsumer scenario) {
        for (long seed = 0; seed < seeds; seed++) {
            try {
                scenario.accept(seed);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("with seed " + seed, e);
            }
        }
    }

    /** Runs an action, and gives the number of each of its steps to a check that runs before that step. */
    public static int watch(Runnable action, IntConsumer check) {
        AtomicInteger steps = new AtomicInteger();
        Steps.observe(() -> Steps.unobserved(() -> check.accept(steps.getAndIncrement())), action);
        return steps.get();
    }
}
