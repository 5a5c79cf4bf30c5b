package io.offsieve.examples;

import io.offsieve.BuildSpec;
import io.offsieve.CapSpec;
import io.offsieve.FrequencyCap;
import io.offsieve.Keys;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.ReloadingFilter;
import io.offsieve.offheap.OffHeap;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Bids on an audience segment that is replaced meanwhile, and shows no user an ad more than three times an hour. */
final class AdServer {
    private static final int USERS = 200_000;
    private static final int LOYAL_USERS = 10_000;
    private static final int EDITIONS = 5;
    private static final int LIMIT = 3;
    private static final long CAMPAIGN = 77;

    private AdServer() {}

    static void run(Path directory, PrintStream out) {
        Path file = directory.resolve("segment.osv");
        publish(file, 0);
        try (ReloadingFilter segment = ReloadingFilter.open(file, Duration.ofMillis(10), out::println);
                FrequencyCap caps = Filters.create(
                        CapSpec.of(USERS, 1e-6, LIMIT).withWindow(Duration.ofHours(1)), OffHeap.memory())) {
            CompletableFuture<Void> publisher = CompletableFuture.runAsync(
                    () -> IntStream.rangeClosed(1, EDITIONS).forEach(edition -> publish(file, edition)));
            SplittableRandom random = new SplittableRandom(1);
            int[] shown = new int[USERS];
            long requests = 0;
            long bids = 0;
            for (; requests < 2_000_000 || !publisher.isDone() || segment.reloads() == 0; requests++) {
                int user = random.nextInt(USERS);
                boolean targeted = segment.mightContain(user);
                Examples.check(targeted || user >= LOYAL_USERS, "a swap hid a user who is in every edition");
                if (targeted && caps.tryIncrement(Keys.of(user, CAMPAIGN), LIMIT)) {
                    Examples.check(++shown[user] <= LIMIT, "the cap was passed");
                    bids++;
                }
            }
            publisher.join();
            out.println("swapped the segment " + segment.reloads() + " times under load");
            Examples.saved(out, requests - bids, requests, "bids, outside the segment or over the cap");
        }
    }

    private static void publish(Path file, int edition) {
        LongStream audience = LongStream.concat(
                LongStream.range(0, LOYAL_USERS), new SplittableRandom(edition).longs(10_000, 0, USERS));
        OffHeap.publish(file, storage -> Filters.build(BuildSpec.fuse(0.004), audience, storage));
    }
}
