package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.BuildSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.offheap.OffHeap;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.WithFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(200)
class BuildTest extends WithFile {
    private static final BuildSpec FUSE = BuildSpec.fuse(0.0039);

    @Test
    void theCallersArrayIsLeftAsItIs() {
        long[] keys = {9, 7, 7};
        try (MembershipFilter filter = Filters.build(FUSE, keys, OffHeap.memory())) {
            assertThat(keys).containsExactly(9, 7, 7);
            assertThat(filter.mightContain(7)).isTrue();
        }
    }

    @Test
    void orderAndSpillingDoNotChangeTheBytesAndLeaveNoFile() throws IOException {
        int keys = 10_000_000;
        try (MembershipFilter filter = Filters.build(
                FUSE.withMemoryBudget(4 << 20),
                LongStream.range(0, keys + 3_000_000).map(i -> (keys - 1) - i % keys),
                OffHeap.file(file))) {
            assertThat(Checks.hits(filter, 0, keys, key -> key)).isEqualTo(keys);
            Checks.assertRate(Checks.hits(filter, -keys, 0, key -> key), keys, 0.0039, "fuse");
            assertThat(8.0 * filter.info().bytes() / keys).isLessThanOrEqualTo(9.1);
        }
        assertThat(Arrays.equals(
                        Files.readAllBytes(file), Checks.bytes(InMemory.build(FUSE, LongStream.range(0, keys)))))
                .isTrue();
        assertThat(Checks.names(directory)).containsExactly("filter");
    }
}
