package io.offsieve.offheap.internal.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.testing.InStorage;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Stepping;
import io.offsieve.testing.Steps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A test cannot cut the power, so these check the order of the calls that make a file outlast that. */
@ExtendWith(Stepping.class)
@Timeout(200)
class DurabilityTest {
    private static final BloomSpec SPEC = BloomSpec.of(10, 0.01);

    private static List<String> callsOf(Runnable action) {
        return Steps.fileCallsOf(action).stream()
                .filter(call -> !call.endsWith("tryLock"))
                .toList();
    }

    @Test
    void aNewFileIsForcedBeforeItGetsItsNameAndItsDirectoryAfter(@TempDir Path directory) {
        assertThat(callsOf(() -> InStorage.create(SPEC, OffHeap.file(directory.resolve("filter")))
                        .close()))
                .startsWith("MemorySegment.force", "FileChannel.force", "Files.createLink", "FileChannel.force");
    }

    @Test
    void aReplacementIsForcedBeforeItGetsItsNameAndItsDirectoryAfter(@TempDir Path directory) {
        Runnable publish = () -> OffHeap.publish(directory.resolve("filter"), InMemory.create(SPEC));
        publish.run();
        assertThat(callsOf(publish)).startsWith("FileChannel.force").endsWith("Files.move", "FileChannel.force");
    }

    @Test
    void theDirtyMarkIsForcedOnOpeningAndThePagesOnForcing(@TempDir Path directory) {
        Storage storage = OffHeap.file(directory.resolve("filter"));
        try (BloomFilter filter = InStorage.create(SPEC, storage)) {
            List<BloomFilter> second = new ArrayList<>();
            assertThat(callsOf(() -> second.add(InStorage.open(SPEC, storage)))).containsExactly("MemorySegment.force");
            assertThat(callsOf(filter::force)).containsExactly("MemorySegment.force");
            // What other writers left unwritten is forced too, through the file itself.
            assertThat(callsOf(second.getFirst()::close)).contains("MemorySegment.force", "FileChannel.force");
        }
    }
}
