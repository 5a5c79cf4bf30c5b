package io.offsieve.examples;

import io.offsieve.CalendarWindow;
import io.offsieve.CapSpec;
import io.offsieve.FrequencyCap;
import io.offsieve.Keys;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.ReloadingFilter;
import io.offsieve.offheap.OffHeap;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Bids on audience segments that are replaced meanwhile, over a simulated afternoon. No user sees an ad more than twice an
 * hour or three times a day, and a lost auction costs none of those.
 */
final class AdServer {
    private static final int USERS = 200_000;
    private static final int EDITIONS = 5;
    private static final int PER_HOUR = 2;
    private static final int PER_DAY = 3;
    private static final int REQUESTS = 2_000_000;

    /** The ads that a targeted user may see, the best first. */
    private static final long[] ADS = {77, 78};

    private static final Instant NOON = Instant.parse("2027-03-12T12:00:00Z");
    private static final long MILLIS_PER_REQUEST = 10;

    private AdServer() {}

    static void run(Path directory, PrintStream out) {
        Path file = directory.resolve("segments.osv");
        Segments.publish(file, 0, USERS);
        AtomicLong elapsed = new AtomicLong();
        // A real server leaves out the clock.
        CapSpec spec = CapSpec.of(USERS, 1e-6, PER_HOUR)
                .withWindow(Duration.ofHours(1))
                .andLimit(PER_DAY, CalendarWindow.days(ZoneOffset.UTC))
                .withExpectedGrants(2L * USERS)
                .withGrowthLimit(4L * USERS)
                .withClock(() -> NOON.plusMillis(elapsed.get()));
        try (ReloadingFilter segments = ReloadingFilter.open(file, Duration.ofMillis(10), out::println);
                FrequencyCap caps = Filters.create(spec, OffHeap.memory())) {
            CompletableFuture<Void> publisher = CompletableFuture.runAsync(() ->
                    IntStream.rangeClosed(1, EDITIONS).forEach(edition -> Segments.publish(file, edition, USERS)));
            SplittableRandom random = new SplittableRandom(1);
            Segments campaign = new Segments();
            int[] shown = new int[USERS * ADS.length];
            long[] candidates = new long[ADS.length];
            int[] allowed = new int[ADS.length];
            long requests = 0;
            long bids = 0;
            for (; requests < REQUESTS || !publisher.isDone() || segments.reloads() == 0; requests++) {
                int user = random.nextInt(USERS);
                boolean targeted = campaign.targets(segments, user);
                Examples.check(!targeted || user >= Segments.CUSTOMERS, "a customer was not excluded");
                elapsed.set(Math.min(requests, REQUESTS) * MILLIS_PER_REQUEST);
                for (int ad = 0; ad < ADS.length; ad++) {
                    candidates[ad] = Keys.of(user, ADS[ad]);
                }
                if (targeted
                        && caps.selectAllowed(candidates, 0, ADS.length, allowed) > 0
                        && caps.tryIncrement(candidates[allowed[0]])) {
                    bids++;
                    if (random.nextInt(10) == 0) {
                        caps.refund(candidates[allowed[0]]); // the auction was lost
                    } else {
                        Examples.check(++shown[user * ADS.length + allowed[0]] <= PER_DAY, "the cap was passed");
                    }
                }
            }
            publisher.join();
            out.println("swapped the segments " + segments.reloads() + " times under load");
            out.printf(
                    "the caps use %.0f%% of their growth limit%n",
                    100 * caps.computeStats().utilisation());
            Examples.saved(out, requests - bids, requests, "bids, outside the audience or over the cap");
        }
    }
}
