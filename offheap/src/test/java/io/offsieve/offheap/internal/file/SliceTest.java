package io.offsieve.offheap.internal.file;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.MembershipFilter;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.testing.InStorage;
import io.offsieve.testing.Checks;
import io.offsieve.testing.Subject;
import io.offsieve.testing.WithFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SliceTest extends WithFile {
    @ParameterizedTest
    @EnumSource
    void aFilterOpensInPlaceAtAnyOffsetOfALargerFile(Subject kind) throws IOException {
        long length;
        try (OutputStream out = Files.newOutputStream(file);
                MembershipFilter filter = kind.filled(3000, 0.01)) {
            out.write(new byte[4099]);
            length = filter.writeTo(out);
            out.write(new byte[100]);
        }
        try (MembershipFilter embedded = InStorage.openReadOnly(OffHeap.slice(file, 4099, length))) {
            embedded.preTouch();
            Checks.assertHolds(embedded, 0, 3000);
        }
        assertThatThrownBy(() -> InStorage.openReadOnly(OffHeap.slice(file, 4099, length - 1)))
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> InStorage.open(MembershipFilter.class, OffHeap.slice(file, 4099, length)))
                .hasMessageContaining("read-only");
    }
}
