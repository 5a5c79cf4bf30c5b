package io.offsieve.build;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Spreads numbered jobs over the cores. */
final class Workers {
    private Workers() {}

    /**
     * Returns once every thread has ended, also on failure.
     *
     * @param bytesEach the heap that one worker needs, which may limit their number
     */
    static void run(int jobs, long bytesEach, Supplier<IntConsumer> newWorker) {
        Runtime runtime = Runtime.getRuntime();
        int threads = Math.clamp(
                runtime.maxMemory() / 2 / Math.max(1, bytesEach), 1, Math.min(jobs, runtime.availableProcessors()));
        AtomicInteger next = new AtomicInteger();
        Runnable work = () -> {
            try {
                IntConsumer worker = newWorker.get();
                for (int job; (job = next.getAndIncrement()) < jobs; ) {
                    worker.accept(job);
                }
            } finally {
                next.set(jobs);
            }
        };
        CompletableFuture<?>[] running = new CompletableFuture<?>[threads];
        Arrays.setAll(
                running,
                i -> CompletableFuture.runAsync(
                        work,
                        task -> Thread.ofPlatform()
                                .daemon()
                                .name("offsieve-build")
                                .start(task)));
        try {
            CompletableFuture.allOf(running).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
