package io.offsieve.examples;

import io.offsieve.SetIndex;
import io.offsieve.SetIndexSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.ReloadingFilter;
import io.offsieve.concurrent.SetIndexBuilder;
import io.offsieve.offheap.OffHeap;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/** The ad server's audience segments, and one thread's test of a campaign: runners or cyclists, but no customers. */
final class Segments {
    /** The users below this number are runners in every edition, and those below the next are customers too. */
    static final int LOYAL_USERS = 10_000;

    static final int CUSTOMERS = 1_000;

    private static final int OTHER_SEGMENTS = 200;

    private final BitSet found = new BitSet();
    private BitSet anyOf = new BitSet();
    private BitSet noneOf = new BitSet();
    private List<String> namesOfMasks = List.of();
    private long user;

    /** Each edition has another number of segments, so the campaign's segments get other numbers too. */
    static void publish(Path file, int edition, int users) {
        SplittableRandom random = new SplittableRandom(edition);
        OffHeap.publish(file, storage -> {
            try (SetIndexBuilder builder = Filters.builder(SetIndexSpec.of(0.004), storage)) {
                for (int rank = 1; rank <= OTHER_SEGMENTS + edition; rank++) {
                    int interest = builder.addSet("interest-" + rank);
                    random.longs(users / 4 / rank, 0, users).forEach(member -> builder.add(member, interest));
                }
                int cyclists = builder.addSet("cyclists");
                random.longs(LOYAL_USERS, 0, users).forEach(member -> builder.add(member, cyclists));
                for (int member = 0; member < LOYAL_USERS; member++) {
                    builder.add(member, builder.addSet("runners"));
                    builder.add(member % CUSTOMERS, builder.addSet("customers"));
                }
                return builder.build();
            }
        });
    }

    boolean targets(ReloadingFilter segments, long bidUser) {
        user = bidUser;
        return segments.read(SetIndex.class, this, (index, self) -> self.test(index));
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean test(SetIndex index) {
        // Each edition has its own list of names, and its numbers mean nothing in another.
        if (index.names() != namesOfMasks) {
            anyOf = index.mask("runners", "cyclists");
            noneOf = index.mask("customers");
            namesOfMasks = index.names();
        }
        index.setsOf(user, found);
        Examples.check(user >= LOYAL_USERS || found.intersects(anyOf), "a swap hid a user who is in every edition");
        return found.intersects(anyOf) && !found.intersects(noneOf);
    }
}
