package io.offsieve.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.offsieve.FilterStats;
import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.ReloadingFilter;
import java.time.Duration;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A filter's gauges, tagged {@code filter=name}: {@code offsieve.fill}, {@code offsieve.keys},
 * {@code offsieve.false.positive.rate} and {@code offsieve.saturated}; and for a {@link ReloadingFilter} the counters
 * {@code offsieve.reloads} and {@code offsieve.reload.refusals}.
 *
 * <p>The filter's own calls are not touched. The thread that reads the gauges scans the table, once for all four.
 * They read NaN from the first scan after the filter is closed. Binding replaces the meters of any earlier filter of
 * the same name, so bind again after reopening; the counters then start from zero. Instances are thread-safe.
 *
 * {@snippet :
 * var registry = new io.micrometer.core.instrument.simple.SimpleMeterRegistry();
 * try (BloomFilter seen = Filters.create(BloomSpec.of(1_000, 0.01), OffHeap.memory())) {
 *     new FilterMetrics(seen, "orders").bindTo(registry);
 *     assert registry.get("offsieve.fill").gauge().value() == 0;
 * }
 * }
 */
public final class FilterMetrics implements MeterBinder {
    private final MembershipFilter filter;
    private final Tags tags;
    private final Duration maxAge;
    private @Nullable FilterStats stats;
    private long scannedAt;

    /**
     * Creates meters that scan the table at most every 10 seconds.
     *
     * @param filter the filter to report on
     * @param name the value of the tag {@code filter}
     */
    public FilterMetrics(MembershipFilter filter, String name) {
        this(filter, name, Duration.ofSeconds(10));
    }

    /**
     * Creates meters that scan the table when the last scan has become too old.
     *
     * @param filter the filter to report on
     * @param name the value of the tag {@code filter}
     * @param maxAge how long the result of a scan is used
     */
    public FilterMetrics(MembershipFilter filter, String name, Duration maxAge) {
        this.filter = filter;
        this.tags = Tags.of("filter", name);
        this.maxAge = maxAge;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        gauge(registry, "offsieve.fill", FilterStats::fill);
        gauge(registry, "offsieve.keys", scanned -> (double) scanned.estimatedKeys());
        gauge(registry, "offsieve.false.positive.rate", FilterStats::falsePositiveRate);
        gauge(registry, "offsieve.saturated", scanned -> scanned.saturated() ? 1 : 0);
        counter(registry, "offsieve.reloads", ReloadingFilter::reloads);
        counter(registry, "offsieve.reload.refusals", ReloadingFilter::refusals);
    }

    private void gauge(MeterRegistry registry, String name, ToDoubleFunction<FilterStats> value) {
        removeEarlier(registry, name, Meter.Type.GAUGE);
        Gauge.builder(name, () -> read(value)).tags(tags).register(registry);
    }

    private void counter(MeterRegistry registry, String name, ToLongFunction<ReloadingFilter> count) {
        removeEarlier(registry, name, Meter.Type.COUNTER);
        if (filter instanceof ReloadingFilter reloading) {
            FunctionCounter.builder(name, reloading, source -> (double) count.applyAsLong(source))
                    .tags(tags)
                    .register(registry);
        }
    }

    /** A registry ignores a second meter of the same name and tags, and would go on reading the earlier filter. */
    private void removeEarlier(MeterRegistry registry, String name, Meter.Type type) {
        registry.removeByPreFilterId(new Meter.Id(name, tags, null, null, type));
    }

    private synchronized double read(ToDoubleFunction<FilterStats> value) {
        try {
            if (stats == null || System.nanoTime() - scannedAt >= maxAge.toNanos()) {
                stats = filter.computeStats();
                scannedAt = System.nanoTime();
            }
            return value.applyAsDouble(stats);
        } catch (IllegalStateException closed) {
            return Double.NaN;
        }
    }
}
