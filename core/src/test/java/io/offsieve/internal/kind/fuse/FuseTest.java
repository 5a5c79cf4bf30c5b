package io.offsieve.internal.kind.fuse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.offsieve.BuildSpec;
import io.offsieve.FilterKind;
import io.offsieve.MembershipFilter;
import io.offsieve.Planner;
import io.offsieve.internal.memory.Mix;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(200)
class FuseTest {
    private static final BuildSpec FUSE = BuildSpec.fuse(0.0039);

    private static byte[] built(BuildSpec spec, LongStream keys) {
        try (MembershipFilter filter = InMemory.build(spec, keys)) {
            return Checks.bytes(filter);
        }
    }

    @Test
    void duplicatesChangeNothing() {
        long[] twice = {7, 7};
        try (MembershipFilter filter = InMemory.build(FUSE, LongStream.of(twice))) {
            assertThat(filter.mightContain(7)).isTrue();
            assertThat(Checks.bytes(filter))
                    .isEqualTo(built(FUSE, LongStream.generate(() -> 7).limit(100_000)));
        }
        for (BuildSpec spec : List.of(FUSE, BuildSpec.bloom(0.01))) {
            assertThat(built(spec, LongStream.range(0, 30_000).map(i -> i % 10_000)))
                    .isEqualTo(built(spec, LongStream.range(0, 10_000)));
        }
    }

    @Test
    void everySizeBuilds() {
        for (long size :
                LongStream.iterate(0, n -> n < 130_000, n -> n + 1 + n / 30).toArray()) {
            MembershipFilter filter = InMemory.inPlace(built(FUSE, LongStream.range(0, size)));
            assertThat(Checks.hits(filter, 0, size, key -> key))
                    .isEqualTo(size)
                    .isEqualTo(filter.info().keys());
        }
        // The last of these hashes to zero.
        long[] odd = {0, -1, Long.MIN_VALUE, Mix.next(0)};
        for (BuildSpec spec : List.of(FUSE, BuildSpec.bloom(0.01))) {
            assertThat(LongStream.of(odd).allMatch(InMemory.inPlace(built(spec, LongStream.of(odd)))::mightContain))
                    .isTrue();
            assertThat(Checks.hits(InMemory.inPlace(built(spec, LongStream.empty())), 0, 100_000, key -> key))
                    .isZero();
        }
    }

    @Test
    void everyWidthGivesItsRate() {
        for (int width = 1; width <= 46; width++) {
            double rate = Math.scalb(1.0, -width);
            MembershipFilter filter = InMemory.inPlace(built(BuildSpec.fuse(rate), LongStream.range(0, 1000)));
            Checks.assertHolds(filter, 0, 1000);
            assertThat((double) Checks.hits(filter, -500_000, 0, key -> key))
                    .isCloseTo(500_000 * rate, within(0.5 + 5 * Math.sqrt(500_000 * rate)));
        }
    }

    @Test
    void aFuseFilterStaysSmallAtEverySizeFromTenMillionKeys() {
        for (long keys = 10_000_000; keys < 16_000_000_000L; keys += keys / 1500) {
            assertThat(Planner.forKeys(keys)
                            .falsePositiveRate(0.0039)
                            .plan(FilterKind.FUSE)
                            .bitsPerKey())
                    .as("%d keys", keys)
                    .isLessThanOrEqualTo(9.1);
        }
    }
}
