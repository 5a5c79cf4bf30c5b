package io.offsieve.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.KeyRecipe;
import io.offsieve.Keys;
import io.offsieve.concurrent.Filters;
import io.offsieve.offheap.OffHeap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class SparkFiltersTest {
    private static SparkSession spark;

    @TempDir
    Path directory;

    @BeforeAll
    static void startCluster() throws IOException {
        spark = Cluster.start(512);
    }

    @AfterAll
    static void stopCluster() {
        spark.stop();
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-2, 1e-7})
    void executorsBuildTheBytesThatOneThreadDoes(double rate) throws IOException {
        BloomSpec spec = BloomSpec.of(200_000, rate).withSeed(5);
        SparkFilters.build(spark.range(0, 200_000, 1, 3), "id", spec, directory.resolve("spark"));
        try (BloomFilter local =
                Filters.create(spec.withRecipe(KeyRecipe.of(KeyRecipe.Form.NUMBER)), OffHeap.memory())) {
            LongStream.range(0, 200_000).forEach(local::add);
            OffHeap.publish(directory.resolve("local"), local);
        }
        assertThat(Files.mismatch(directory.resolve("spark"), directory.resolve("local")))
                .isEqualTo(-1);
    }

    @Test
    void aKeyMeansWhatItDoesInJava() {
        Map<String, Long> keys = Map.of(
                "cast(-7 as smallint)",
                -7L,
                "cast(42 as decimal(9,2))",
                42L,
                "1.50BD",
                Keys.utf8("1.5"),
                "'Zoë'",
                Keys.utf8("zoë"),
                "x'ff00'",
                Keys.of(new byte[] {-1, 0}),
                "date'1970-01-04'",
                3L,
                "timestamp'1970-01-01 00:00:01Z'",
                1_000_000L,
                "timestamp_ntz'1970-01-01 00:00:02'",
                2_000_000L,
                "float('-0.0')",
                0L,
                "true",
                1L);
        Path file = directory.resolve("keys");
        try (BloomFilter filter =
                Filters.create(BloomSpec.of(10, 1e-9).withRecipe(KeyRecipe.TEXT.lowerCased()), OffHeap.file(file))) {
            keys.values().forEach(filter::add);
        }
        keys.keySet().forEach(value -> {
            Dataset<Row> data = spark.range(0, 2, 1, 1).selectExpr("id", "if(id = 0, " + value + ", null) as k");
            assertThat(SparkFilters.filter(data, "k", file)
                            .select("id")
                            .as(Encoders.LONG())
                            .collectAsList())
                    .as(value)
                    .containsExactly(0L);
        });
    }

    @Test
    void theDocumentedCallsGiveThePlainJoinsRowsForFarLessShuffle() throws Exception {
        Path path = directory.resolve("users");
        Dataset<Row> events = spark.range(300_000)
                .selectExpr("id as event", "if(id % 9 = 0, null, concat('u', id % 100000)) as user");
        Dataset<Row> segment = spark.range(1000).selectExpr("if(id = 5, null, concat('u', id * 7 % 3500)) as member");

        SparkFilters.build(segment, "member", BloomSpec.of(1_000_000, 0.001), path);
        Dataset<Row> likely = SparkFilters.filter(events, "user", path);
        Dataset<Row> joined = SparkFilters.bloomJoin(events, "user", segment, "member", "inner");

        List<Row> rows = new ArrayList<>();
        long plainBytes = Cluster.shuffleBytes(
                spark,
                () -> rows.addAll(events.join(segment, events.col("user").equalTo(segment.col("member")))
                        .collectAsList()));
        long ourBytes = Cluster.shuffleBytes(
                spark, () -> assertThat(joined.collectAsList()).isNotEmpty().containsExactlyInAnyOrderElementsOf(rows));
        assertThat(ourBytes).isLessThan(plainBytes / 10);
        assertThat(likely.toJavaRDD().count())
                .isEqualTo(likely.count())
                .isEqualTo(rows.stream().distinct().count());
        String source = Files.readString(Path.of("src/test/java/io/offsieve/spark/SparkFiltersTest.java"));
        assertThat(Files.readAllLines(Path.of("../docs/integrations.md")).stream()
                        .filter(line -> line.matches(".*SparkFilters\\..*;")))
                .hasSize(3)
                .allMatch(source::contains);
    }

    @Test
    void whatCouldLoseRowsIsRefused() {
        Dataset<Row> data = spark.range(3)
                .selectExpr("id", "string(id) as text", "array(id) as list", "'a' collate utf8_lcase as loose");
        assertThatThrownBy(() -> SparkFilters.bloomJoin(data, "id", data, "id", "left_outer"))
                .hasMessageContaining("unmatched");
        assertThatThrownBy(() -> SparkFilters.bloomJoin(data, "id", data, "text", "inner"))
                .hasMessageContaining("different types");
        for (String column : List.of("list", "loose")) {
            assertThatThrownBy(() -> SparkFilters.build(data, column, BloomSpec.of(3, 0.1), directory.resolve("f")))
                    .hasMessageContaining("cannot be a key");
        }
    }
}
