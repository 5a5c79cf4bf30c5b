/** Builds, probes and joins by Bloom filters across Spark executors. Start at {@link io.offsieve.spark.SparkFilters}. */
@NullMarked
package io.offsieve.spark;

import org.jspecify.annotations.NullMarked;
