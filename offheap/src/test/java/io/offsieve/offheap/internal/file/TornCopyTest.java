package io.offsieve.offheap.internal.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.MembershipFilter;
import io.offsieve.RemovableFilter;
import io.offsieve.SizedSpec;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.testing.InStorage;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A copy whose header was read while the file had no writer, put back over the very same file. */
class TornCopyTest {
    @ParameterizedTest
    @EnumSource(names = {"CUCKOO", "QUOTIENT"})
    void aCopyDuringWhichKeysMovedIsRefusedUntilItsLossIsAccepted(Subject kind, @TempDir Path directory)
            throws IOException {
        Path file = directory.resolve("filter");
        Storage storage = OffHeap.file(file);
        SizedSpec<?, ?> spec = kind.spec(10_000, 0.001);
        InStorage.filled(kind, 10_000, 0.001, storage).close();
        byte[] before = Files.readAllBytes(file);
        try (RemovableFilter filter = (RemovableFilter) InStorage.open(spec, storage)) {
            filter.remove(0);
        }
        byte[] torn = Files.readAllBytes(file);
        System.arraycopy(before, 0, torn, 0, torn.length / 2);
        Files.write(file, torn);

        assertThatThrownBy(() -> InStorage.openReadOnly(storage))
                .hasMessageContaining("copied while it was being written");
        assertThatThrownBy(() -> InStorage.open(spec, storage)).hasMessageContaining("may have lost keys");
        try (MembershipFilter accepted = InStorage.openReadOnly(storage.acceptingLostKeys())) {
            InMemory.copy(accepted).close();
        }
        InStorage.open(spec, storage.acceptingLostKeys()).close();
        try (MembershipFilter filter = InStorage.open(spec, storage)) {
            assertThat(Checks.hits(filter, 1, 10_000, key -> key)).isEqualTo(9_999);
        }
    }
}
