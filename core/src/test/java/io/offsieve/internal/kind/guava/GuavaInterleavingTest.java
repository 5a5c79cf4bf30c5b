package io.offsieve.internal.kind.guava;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.GuavaBloomFilter;
import io.offsieve.GuavaFunnel;
import io.offsieve.GuavaSpec;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.Stepping;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The table has two words, so that keys share them. The module {@code guava} compares the bits with Guava's own. */
@ExtendWith(Stepping.class)
@Timeout(200)
class GuavaInterleavingTest {
    private static GuavaBloomFilter holding(long... keys) {
        GuavaBloomFilter filter = InMemory.create(GuavaSpec.of(GuavaFunnel.LONG, 10, 0.01));
        LongStream.of(keys).forEach(filter::add);
        return filter;
    }

    /** Stalls one way of adding a key at each step, while another key is added. */
    private static void assertBothLand(ObjLongConsumer<GuavaBloomFilter> adding) {
        Scheduler.forEachSeed(
                20,
                key -> Scheduler.forEachStep(step -> {
                    GuavaBloomFilter filter = holding();
                    boolean raced = Scheduler.interrupt(step, () -> adding.accept(filter, key), () -> filter.add(~key));
                    assertThat(Checks.bytes(filter)).isEqualTo(Checks.bytes(holding(key, raced ? ~key : key)));
                    return raced;
                }));
    }

    @Test
    void noPutOrUnionUndoesAnotherPut() {
        assertBothLand(GuavaBloomFilter::put);
        assertBothLand((filter, key) -> filter.addAll(new long[] {key}, 0, 1));
        assertBothLand((filter, key) -> filter.union(holding(key)));
    }

    @Test
    void aPutFinishesWhatAStalledPutOfTheSameKeyBegan() {
        Scheduler.forEachSeed(
                20,
                key -> Scheduler.forEachStep(step -> {
                    GuavaBloomFilter filter = holding();
                    return Scheduler.interrupt(step, () -> filter.put(key), () -> {
                        boolean wasWhole = filter.mightContain(key);
                        assertThat(filter.put(key)).isEqualTo(!wasWhole);
                        assertThat(filter.mightContain(key)).isTrue();
                    });
                }));
    }
}
