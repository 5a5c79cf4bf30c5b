package io.offsieve.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.ReloadingFilter;
import io.offsieve.offheap.OffHeap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilterMetricsTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();

    private double gauge(String name, String filter) {
        return registry.get("offsieve." + name).tag("filter", filter).gauge().value();
    }

    @Test
    void gaugesFollowTheFilterAndShareAScan(@TempDir Path directory) {
        Path file = directory.resolve("filter");
        try (BloomFilter source = Filters.create(BloomSpec.of(100, 0.01), OffHeap.memory())) {
            OffHeap.publish(file, source);
            ReloadingFilter filter = ReloadingFilter.openUnwatched(file, _ -> {});
            new FilterMetrics(filter, "fresh", Duration.ZERO).bindTo(registry);
            new FilterMetrics(filter, "cached", Duration.ofDays(1)).bindTo(registry);
            assertThat(gauge("fill", "cached")).isZero();
            LongStream.range(0, 500).forEach(source::add);
            OffHeap.publish(file, source);
            filter.reload();
            assertThat(gauge("keys", "cached")).isZero();
            assertThat(gauge("keys", "fresh")).isBetween(450.0, 550.0);
            assertThat(gauge("saturated", "fresh")).isOne();
            assertThat(gauge("false.positive.rate", "fresh")).isGreaterThan(0.011);
            assertThat(registry.get("offsieve.reloads")
                            .tag("filter", "fresh")
                            .functionCounter()
                            .count())
                    .isOne();
            filter.close();
            assertThat(gauge("fill", "fresh")).isNaN();
        }
    }
}
