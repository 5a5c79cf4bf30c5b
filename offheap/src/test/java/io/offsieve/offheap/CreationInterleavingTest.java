package io.offsieve.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.offheap.testing.InStorage;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Recording;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.Stepping;
import io.offsieve.testing.Subject;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Stepping.class)
@Timeout(200)
class CreationInterleavingTest {
    private static final BloomSpec SPEC = BloomSpec.of(10, 0.01);

    @Test
    void racersForOneBufferGetOneFilterAndLoseNoKey() {
        Scheduler.forEachSeed(200, seed -> {
            Storage storage = OffHeap.segment(InMemory.allocate(SPEC.plan().bytes()));
            Scheduler.interleave(
                    seed,
                    LongStream.range(0, 3)
                            .<Runnable>mapToObj(key ->
                                    () -> InStorage.openOrCreate(SPEC, storage).add(key))
                            .toArray(Runnable[]::new));
            Checks.assertHolds(InStorage.openReadOnly(storage), 0, 3);
        });
    }

    @Test
    void aFilterAppearsInABufferWholeOrNotAtAll() {
        MembershipFilter source = Subject.BLOOM.filled(10, 0.01);
        MemorySegment memory = InMemory.allocate(source.info().bytes());
        Recording recording = new Recording(memory, () -> InStorage.copy(source, OffHeap.segment(memory)));
        Scheduler.forEachSeed(
                10,
                seed -> recording.forEachKill(seed, () -> {
                    try {
                        Checks.assertHolds(InStorage.openReadOnly(OffHeap.segment(memory)), 0, 10);
                    } catch (FilterFileException refused) {
                        assertThat(refused.getMessage()).containsAnyOf("not an Offsieve filter", "still being created");
                    }
                }));
    }

    @Test
    void ofTwoCreatorsOfAFileOnlyOneSucceeds(@TempDir Path directory) {
        Scheduler.forEachStep(step -> {
            Storage storage = OffHeap.file(directory.resolve("filter" + step));
            List<BloomFilter> created = new ArrayList<>();
            Runnable creator = () -> {
                try {
                    created.add(InStorage.create(SPEC, storage));
                } catch (FilterFileException refused) {
                    assertThat(refused).hasMessageContaining("already exists");
                }
            };
            boolean raced = Scheduler.interrupt(step, creator, creator);
            assertThat(created).hasSize(1);
            created.getFirst().close();
            return raced;
        });
    }
}
