package io.offsieve.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.testing.InMemory;
import io.offsieve.testing.Scheduler;
import io.offsieve.testing.Stepping;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Stepping.class)
@Timeout(200)
class WordsInterleavingTest {
    @Test
    void noUpdateIsLostToAnotherAtAnyStep() {
        assertBothCount((words, bit) -> words.or(0, bit), 0, 3);
        assertBothCount((words, bit) -> words.add(0, bit), 0, 3);
        assertBothCount((words, bit) -> words.and(0, ~bit), 7, 4);
    }

    private static void assertBothCount(BiConsumer<Words, Long> update, long before, long after) {
        Scheduler.forEachStep(step -> {
            Words words = new Words(InMemory.allocate(8), Access.SHARED);
            words.set(0, before);
            boolean raced = Scheduler.interrupt(step, () -> update.accept(words, 1L), () -> update.accept(words, 2L));
            assertThat(!raced || words.get(0) == after).isTrue();
            return raced;
        });
    }
}
