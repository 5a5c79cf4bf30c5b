package io.offsieve.spark;

import io.offsieve.BloomSpec;
import io.offsieve.KeyRecipe;
import io.offsieve.Keys;
import io.offsieve.MembershipFilter;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.Utils;

/**
 * Filters for Datasets. Paths are on the driver. A null is never a member.
 *
 * <p>A key means what it does in Java: a whole number of any type is that {@code long}, a string goes through the
 * filter's recipe, and binary is {@link Keys#of(byte[])}. A date is its epoch day, a timestamp its epoch
 * microsecond, a boolean 0 or 1, a float or double the double's bits, and any other decimal its plain text.
 */
public final class SparkFilters {
    private static final double JOIN_RATE = 0.01;
    private static final Set<String> JOIN_TYPES = Set.of("inner", "semi", "leftsemi", "right", "rightouter");

    private SparkFilters() {}

    /**
     * Builds a sealed Bloom filter of a column across the executors, and publishes it at a path. For a column of
     * whole numbers the file gets the number recipe, so that the command line finds the same keys.
     */
    public static void build(Dataset<?> data, String column, BloomSpec spec, Path file) {
        ColumnKeys type = ColumnKeys.of(data, column);
        BloomSpec stored = type.isExactNumber() ? spec.withRecipe(KeyRecipe.of(KeyRecipe.Form.NUMBER)) : spec;
        Dataset<Row> keys = data.where(data.col(column).isNotNull())
                .select(type.keys(data.col(column), spec.request().notes().recipe()));
        OffHeap.publish(file, storage -> ShardedBuild.build(keys, stored, storage));
    }

    /**
     * Returns a condition that is true where the column's value may be in a filter file of any kind. The file as it
     * is now goes once to each executor, which maps it outside its heap; reuse the condition to ship it only once.
     */
    public static Column mightContain(Dataset<?> data, String column, Path file) {
        Path shipped = scratchFile(data);
        try (MembershipFilter filter = Filters.openReadOnly(OffHeap.file(file))) {
            OffHeap.publish(shipped, filter);
            return probe(data, column, shipped, filter.info().recipe());
        }
    }

    /** Keeps the rows whose value in a column may be in a filter file; see {@link #mightContain}. */
    public static <T> Dataset<T> filter(Dataset<T> data, String column, Path file) {
        return data.where(mightContain(data, column, file));
    }

    /**
     * Returns exactly the rows of {@code large.join(small, largeKey = smallKey, joinType)}, dropping before the
     * shuffle those of {@code large} that cannot match. {@code small} is read now and again later, so it must give
     * the same rows each time.
     *
     * @param joinType "inner", "left_semi" or "right_outer": one that keeps no unmatched row of {@code large}
     */
    public static Dataset<Row> bloomJoin(
            Dataset<?> large, String largeKey, Dataset<?> small, String smallKey, String joinType) {
        if (!JOIN_TYPES.contains(joinType.toLowerCase(Locale.ROOT).replace("_", ""))) {
            throw new IllegalArgumentException(
                    "a " + joinType + " join keeps unmatched rows; use inner, left_semi or right_outer");
        }
        if (!ColumnKeys.of(large, largeKey).meets(ColumnKeys.of(small, smallKey))) {
            throw new IllegalArgumentException(
                    largeKey + " and " + smallKey + " are of different types; cast one to the other's");
        }
        Path file = scratchFile(small);
        build(small, smallKey, BloomSpec.of(Math.max(1, small.count()), JOIN_RATE), file);
        Dataset<?> candidates = large.where(probe(large, largeKey, file, KeyRecipe.TEXT));
        return candidates.join(small, candidates.col(largeKey).equalTo(small.col(smallKey)), joinType);
    }

    private static Column probe(Dataset<?> data, String column, Path file, KeyRecipe recipe) {
        Column keys = ColumnKeys.of(data, column).keys(data.col(column), recipe);
        // SQL tasks get their session's files, and plain RDD tasks the application's; the condition may run in either.
        SparkContext context = data.sparkSession().sparkContext();
        context.addFile(file.toString());
        SparkSession session = (SparkSession) data.sparkSession();
        session.artifactManager().withResources(() -> {
            context.addFile(file.toString());
            return true;
        });
        return functions
                .udf(new Probe(session.sessionUUID(), String.valueOf(file.getFileName())), DataTypes.BooleanType)
                .asNonNullable()
                .apply(keys);
    }

    /** Executors may fetch it until the application ends, when Spark removes the directory. */
    private static Path scratchFile(Dataset<?> data) {
        String local = Utils.getLocalDir(data.sparkSession().sparkContext().getConf());
        return Path.of(local, "offsieve-" + UUID.randomUUID() + ".osv");
    }
}
