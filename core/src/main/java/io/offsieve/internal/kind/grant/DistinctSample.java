package io.offsieve.internal.kind.grant;

import io.offsieve.internal.memory.Mix;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongConsumer;

/** Estimates how many distinct fingerprints it is given, in bounded memory. Up to its size it is exact. */
final class DistinctSample implements LongConsumer {
    /** The error is then under 1%. */
    private static final int SIZE = 1 << 15;

    private final Set<Long> kept = new HashSet<>();

    /** Only a fingerprint whose hash has these bits clear is kept. */
    private long mask;

    @Override
    public void accept(long fingerprint) {
        long hash = Mix.mix(fingerprint);
        if ((hash & mask) == 0 && kept.add(hash) && kept.size() > SIZE) {
            mask = 2 * mask + 1;
            kept.removeIf(old -> (old & mask) != 0);
        }
    }

    long estimate() {
        return kept.size() * (mask + 1);
    }
}
