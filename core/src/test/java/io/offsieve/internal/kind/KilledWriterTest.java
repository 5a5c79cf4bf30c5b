package io.offsieve.internal.kind;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.RemovableFilter;
import io.offsieve.SizedSpec;
import io.offsieve.internal.memory.Access;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Recording;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.Stepping;
import io.offsieve.testing.Subject;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Stepping.class)
@Timeout(200)
class KilledWriterTest {
    @ParameterizedTest
    @ValueSource(strings = {"COUNTING", "CUCKOO", "QUOTIENT"})
    void aWriterKilledAtAnyStepHarmsNothing(String kind) {
        Scheduler.forEachSeed(kind.equals("QUOTIENT") ? 12 : 90, seed -> {
            SizedSpec<?, ?> spec = Subject.valueOf(kind).spec(250, 0.001).withSeed(seed);
            MemorySegment memory = InMemory.allocate(spec.plan().bytes());
            RemovableFilter victim = (RemovableFilter) InMemory.create(spec, memory);
            // A cuckoo table has to be this full before adds move keys.
            int keys = kind.equals("CUCKOO") ? 310 : 248;
            Subject.addRange(victim, 0, keys + 1);
            // By turns a new key, a repeat, and a removal.
            long key = seed % 3 == 0 ? keys + 1 : keys;
            new Recording(memory, seed % 3 == 2 ? () -> victim.remove(key) : () -> victim.add(key))
                    .forEachKill(seed, () -> {
                        Checks.assertHolds(
                                InMemory.inPlace(Checks.bytes(InMemory.open(spec, memory, Access.READ_ONLY))), 0, keys);
                        RemovableFilter heir = (RemovableFilter) InMemory.openHeir(spec, memory, 1);
                        heir.add(-1);
                        Checks.assertHolds(heir, -1, keys);
                        assertThat(heir.removeAll(LongStream.range(-1, keys).toArray(), 0, keys + 1))
                                .isEqualTo(keys + 1);
                        assertThat(heir.computeStats().estimatedKeys()).isLessThanOrEqualTo(3);
                    });
        });
    }
}
