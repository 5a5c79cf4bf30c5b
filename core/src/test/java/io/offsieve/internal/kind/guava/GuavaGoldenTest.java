package io.offsieve.internal.kind.guava;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.GuavaBloomFilter;
import io.offsieve.GuavaFunnel;
import io.offsieve.GuavaSpec;
import io.offsieve.testing.Checks;
import io.offsieve.testing.Golden;
import io.offsieve.testing.InMemory;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The file's funnel takes text and no digests, so it cannot share the test of the other golden files. */
class GuavaGoldenTest {
    private static final String[] KEYS =
            IntStream.range(0, 300).mapToObj(i -> "key-" + i).toArray(String[]::new);

    static byte[] write() {
        GuavaBloomFilter filter = InMemory.create(GuavaSpec.of(GuavaFunnel.UTF8, KEYS.length, 0.01));
        filter.addAll(KEYS, 0, KEYS.length);
        return Checks.bytes(filter);
    }

    @Test
    void theFileOpensWholeAndIsWhatThisReleaseWrites() throws IOException {
        byte[] image = Golden.file(2, "guava");
        GuavaBloomFilter filter = (GuavaBloomFilter) InMemory.inPlace(image);
        assertThat(filter.funnel()).isEqualTo(GuavaFunnel.UTF8);
        assertThat(KEYS).allMatch(filter::mightContain);
        assertThat(write()).isEqualTo(image);
    }
}
