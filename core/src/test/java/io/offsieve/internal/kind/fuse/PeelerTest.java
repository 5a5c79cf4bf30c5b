package io.offsieve.internal.kind.fuse;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.internal.memory.Mix;
import io.offsieve.internal.spill.HashBins;
import io.offsieve.internal.spill.PageStore;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeelerTest {
    @Test
    void runningOutOfAttemptsIsAnErrorAndNeverAFilter(@TempDir Path directory) {
        try (PageStore store = new PageStore(1 << 20, directory);
                Arena arena = Arena.ofShared()) {
            HashBins bins = new HashBins(store);
            LongStream.range(0, 1000).map(Mix::next).forEach(bins::add);
            FuseLayout tooTight = new FuseLayout(1, 6, 14, 8);
            assertThatThrownBy(() -> Peeler.fill(bins, tooTight, arena.allocate(tooTight.bodyBytes())))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("512 attempts");
        }
    }
}
