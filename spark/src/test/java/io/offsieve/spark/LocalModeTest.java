package io.offsieve.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Without executor processes, Spark keeps shipped files elsewhere. */
class LocalModeTest {
    @Test
    void aJoinOfWholeNumbersOfTwoWidthsWorksInTheDriverAlone() throws IOException {
        try (SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", false)
                .config("spark.sql.shuffle.partitions", 2)
                .getOrCreate()) {
            Dataset<Row> small = spark.range(10).selectExpr("int(id * 3) as k");
            assertThat(SparkFilters.bloomJoin(spark.range(20), "id", small, "k", "left_semi")
                            .count())
                    .isEqualTo(7);
            assertThat(SparkFilters.bloomJoin(spark.range(20), "id", small, "k", "right_outer")
                            .count())
                    .isEqualTo(10);
        }
    }
}
