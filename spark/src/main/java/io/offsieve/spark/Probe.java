package io.offsieve.spark;

import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkFiles;
import org.apache.spark.sql.api.java.UDF1;
import org.jspecify.annotations.Nullable;

/** Asks a file that Spark has shipped. An executor maps each file once, for all its tasks, until it ends. */
final class Probe implements UDF1<@Nullable Long, Boolean> {
    private static final long serialVersionUID = 1;
    private static final Map<String, MembershipFilter> MAPPED = new ConcurrentHashMap<>();

    private final String name;
    private transient @Nullable MembershipFilter filter;

    Probe(String name) {
        this.name = name;
    }

    @Override
    public Boolean call(@Nullable Long key) {
        if (filter == null) {
            filter = MAPPED.computeIfAbsent(name, Probe::open);
        }
        return key != null && filter.mightContain(key);
    }

    private static MembershipFilter open(String name) {
        Path file = Path.of(SparkFiles.get(name));
        return Filters.openReadOnly(OffHeap.file(file));
    }
}
