package io.offsieve.examples;

import io.offsieve.ScalableBloomFilter;
import io.offsieve.ScalableSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Crawls a made-up web of unknown size. Visited URLs are marker files; a URL that the filter has not seen is
 * certainly new, so only possible repeats are looked up there, and no page is ever skipped.
 */
final class Crawler {
    private static final int PAGES = 20_000;

    private Crawler() {}

    static void run(Path directory, PrintStream out) throws IOException {
        Path visited = Files.createDirectory(directory.resolve("visited"));
        Deque<String> frontier = new ArrayDeque<>(List.of("page-0"));
        long candidates = 0;
        long lookUps = 0;
        long fetched = 0;
        try (ScalableBloomFilter seen =
                Filters.openOrCreate(ScalableSpec.of(1000, 0.01), OffHeap.file(directory.resolve("seen.osv")))) {
            for (; !frontier.isEmpty(); candidates++) {
                String url = frontier.remove();
                if (seen.mightContain(url)) {
                    lookUps++;
                    if (Files.exists(visited.resolve(url))) {
                        continue;
                    }
                }
                seen.add(url);
                Files.createFile(visited.resolve(url));
                fetched++;
                frontier.addAll(links(url));
            }
            out.println("fetched " + fetched + " pages; the filter grew to " + seen.stages() + " stages");
        }
        Examples.check(fetched == PAGES, "a page was skipped");
        Examples.saved(out, candidates - lookUps, candidates, "look-ups in the visited store");
    }

    /** Two pages further down, and on every other page a link back up. */
    private static List<String> links(String url) {
        int page = Integer.parseInt(url.substring("page-".length()));
        return IntStream.of(2 * page + 1, 2 * page + 2, page % 2 == 0 ? page / 2 : PAGES)
                .filter(target -> target < PAGES)
                .mapToObj(target -> "page-" + target)
                .toList();
    }
}
