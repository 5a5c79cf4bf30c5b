package io.offsieve.examples;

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

/** Bids on audience segments that are replaced meanwhile, and shows no user an ad more than three times an hour. */
final class AdServer {
    private static final int USERS = 200_000;
    private static final int EDITIONS = 5;
    private static final int LIMIT = 3;
    private static final long CAMPAIGN = 77;

    private AdServer() {}

    static void run(Path directory, PrintStream out) {
        Path file = directory.resolve("segments.osv");
        Segments.publish(file, 0, USERS);
        try (ReloadingFilter segments = ReloadingFilter.open(file, Duration.ofMillis(10), out::println);
                FrequencyCap caps = Filters.create(
                        CapSpec.of(USERS, 1e-6, LIMIT).withWindow(Duration.ofHours(1)), OffHeap.memory())) {
            CompletableFuture<Void> publisher = CompletableFuture.runAsync(() ->
                    IntStream.rangeClosed(1, EDITIONS).forEach(edition -> Segments.publish(file, edition, USERS)));
            SplittableRandom random = new SplittableRandom(1);
            Segments campaign = new Segments();
            int[] shown = new int[USERS];
            long requests = 0;
            long bids = 0;
            for (; requests < 2_000_000 || !publisher.isDone() || segments.reloads() == 0; requests++) {
                int user = random.nextInt(USERS);
                boolean targeted = campaign.targets(segments, user);
                Examples.check(!targeted || user >= Segments.CUSTOMERS, "a customer was not excluded");
                if (targeted && caps.tryIncrement(Keys.of(user, CAMPAIGN), LIMIT)) {
                    Examples.check(++shown[user] <= LIMIT, "the cap was passed");
                    bids++;
                }
            }
            publisher.join();
            out.println("swapped the segments " + segments.reloads() + " times under load");
            Examples.saved(out, requests - bids, requests, "bids, outside the audience or over the cap");
        }
    }
}
