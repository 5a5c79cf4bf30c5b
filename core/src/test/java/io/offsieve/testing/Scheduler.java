package io.offsieve.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Runs actors one at a time, and decides before each access to filter memory which goes on. A seed therefore names
 * one interleaving. {@link SteppingLoader} plants the calls to {@link #step}.
 */
public final class Scheduler {
    /** Ends an actor between two accesses, as a kill would. */
    public static final class Killed extends Error {
        private static final long serialVersionUID = 1;
    }

    private static final ThreadLocal<Runnable> ON_STEP = new ThreadLocal<>();
    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());

    private final SplittableRandom random;
    private final int patience;
    private final List<Semaphore> running = new ArrayList<>();

    private Scheduler(long seed) {
        random = new SplittableRandom(seed);
        patience = 2 << random.nextInt(5);
    }

    public static void step() {
        Runnable action = ON_STEP.get();
        if (action != null) {
            action.run();
        }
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

    private void act(Semaphore turn, Runnable actor) {
        turn.acquireUninterruptibly();
        ON_STEP.set(() -> {
            if (random.nextInt(patience) == 0) {
                passTurn();
                turn.acquireUninterruptibly();
            }
        });
        try {
            actor.run();
        } finally {
            ON_STEP.remove();
            running.remove(turn);
            passTurn();
        }
    }

    private void passTurn() {
        if (!running.isEmpty()) {
            running.get(random.nextInt(running.size())).release();
        }
    }

    public static int countSteps(Runnable action) {
        AtomicInteger steps = new AtomicInteger();
        ON_STEP.set(steps::incrementAndGet);
        try {
            action.run();
        } finally {
            ON_STEP.remove();
        }
        return steps.get();
    }

    /** Runs {@code interruption} in the middle of {@code action}; returns false if that has fewer steps. */
    public static boolean interrupt(int afterSteps, Runnable action, Runnable interruption) {
        AtomicInteger steps = new AtomicInteger();
        ON_STEP.set(() -> {
            if (steps.getAndIncrement() == afterSteps) {
                interruption.run();
            }
        });
        try {
            action.run();
        } catch (Killed expected) {
            return true;
        } finally {
            ON_STEP.remove();
        }
        return steps.get() > afterSteps;
    }
}
