package io.offsieve.internal.kind.scalable;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.ScalableBloomFilter;
import io.offsieve.ScalableSpec;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import org.junit.jupiter.api.Test;

class ScalableTest {
    @Test
    void aScalableFilterKeepsItsRateBeforeEveryGrowthAndRepeatsTakeNoRoom() {
        try (ScalableBloomFilter filter = InMemory.create(ScalableSpec.of(100, 0.01))) {
            int stages = 1;
            for (long key = 0; key < 200_000; key++) {
                filter.add(key);
                if (filter.stages() > stages) {
                    stages++;
                    assertThat(Checks.hits(filter, -500_000, 0, absent -> absent))
                            .isLessThanOrEqualTo(5_000);
                }
            }
            assertThat(stages).isGreaterThan(5);
            byte[] before = Checks.bytes(filter);
            Subject.addRange(filter, 0, 200_000);
            assertThat(Checks.bytes(filter)).isEqualTo(before);
        }
    }
}
