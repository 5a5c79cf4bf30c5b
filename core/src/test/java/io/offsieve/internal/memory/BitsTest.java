package io.offsieve.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BitsTest {
    @Property(seed = "8")
    void selectFindsEverySetBit(@ForAll long word) {
        int rank = 0;
        for (long rest = word; rest != 0; rest &= rest - 1) {
            assertThat(Bits.select(word, rank++)).isEqualTo(Long.numberOfTrailingZeros(rest));
        }
    }
}
