package io.offsieve.spark;

import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.nio.file.Files;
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

    private final String session;
    private final String name;
    private transient @Nullable MembershipFilter filter;

    Probe(String session, String name) {
        this.session = session;
        this.name = name;
    }

    @Override
    public Boolean call(@Nullable Long key) {
        if (filter == null) {
            filter = MAPPED.computeIfAbsent(name, _ -> open());
        }
        return key != null && filter.mightContain(key);
    }

    // A session's files lie in a directory of its own, which SparkFiles.get does not look into on an executor.
    private MembershipFilter open() {
        Path ofSession = Path.of(SparkFiles.getRootDirectory(), session, name);
        return Filters.openReadOnly(
                OffHeap.file(Files.exists(ofSession) ? ofSession : Path.of(SparkFiles.getRootDirectory(), name)));
    }
}
