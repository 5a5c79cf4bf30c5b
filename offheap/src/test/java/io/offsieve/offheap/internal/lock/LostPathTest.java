package io.offsieve.offheap.internal.lock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.QuotientFilter;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.testing.InStorage;
import io.offsieve.offheap.testing.Linux;
import io.offsieve.offheap.testing.Peer;
import io.offsieve.testing.Checks;
import io.offsieve.testing.WithFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that is deleted or replaced under its writer. */
@Timeout(120)
class LostPathTest extends WithFile {
    private static final String REFUSAL = "under a writer that is still running";
    private static final String NOTICE = "deleted, moved or replaced while";

    private void takeAway(boolean replace) throws IOException {
        if (replace) {
            Path other = directory.resolve("other");
            InStorage.create(Peer.SPEC, OffHeap.file(other)).close();
            Files.move(other, file, StandardCopyOption.ATOMIC_MOVE);
        } else {
            Files.delete(file);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondWriterIsRefusedAndTheFirstIsTold(boolean replace) throws IOException {
        QuotientFilter first = InStorage.create(Peer.SPEC, OffHeap.file(file));
        takeAway(replace);
        try (Peer second = new Peer(file)) {
            assertThat(second.ask("write")).contains(REFUSAL);
            assertThat(second.ask("write alone")).contains(REFUSAL);
            assertThatThrownBy(() -> InStorage.openOrCreate(Peer.SPEC, OffHeap.file(file)))
                    .hasMessageContaining(REFUSAL);
            assertThat(Files.exists(file)).isEqualTo(replace);
            assertThatThrownBy(first::force)
                    .isInstanceOf(FilterFileException.class)
                    .hasMessageContaining(NOTICE);
            assertThatThrownBy(first::close)
                    .isInstanceOf(FilterFileException.class)
                    .hasMessageContaining(NOTICE);
            first.close();
            second.tell("write", "close");
        }
        assertThat(Checks.names(directory)).containsExactly("filter");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWriterIsToldThatALinkInItsPathLeadsElsewhere(boolean linkToDirectory) throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("link"), linkToDirectory ? directory : file);
        QuotientFilter writer =
                InStorage.create(Peer.SPEC, OffHeap.file(linkToDirectory ? link.resolve(file.getFileName()) : link));
        writer.force();
        Files.delete(link);
        Files.createSymbolicLink(link, directory.resolve("elsewhere"));
        assertThatThrownBy(writer::force).hasMessageContaining(NOTICE);
        assertThatThrownBy(writer::close).hasMessageContaining(NOTICE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void thePathIsFreeOnceTheFirstWriterHasDied(boolean replace) throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("link"), file.getFileName());
        try (Peer first = new Peer(file).tell("write", "copy")) {
            takeAway(replace);
            assertThatThrownBy(() -> InStorage.openOrCreate(Peer.SPEC, OffHeap.file(link)))
                    .hasMessageContaining(REFUSAL);
        }
        InStorage.openOrCreate(Peer.SPEC, OffHeap.file(link)).close();
        assertThat(Checks.names(directory)).containsExactly("filter", "link");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWriterIsToldThatItsFileWasOverwrittenInPlace(boolean byItsOwnBackup) throws IOException {
        Path source = byItsOwnBackup ? file : directory.resolve("other");
        for (int opening = 0; opening < 3; opening++) {
            InStorage.openOrCreate(Peer.SPEC, OffHeap.file(source)).close();
        }
        byte[] backup = Files.readAllBytes(source);
        QuotientFilter writer = InStorage.openOrCreate(Peer.SPEC, OffHeap.file(file));
        writer.add(1);
        Files.write(file, backup);
        assertThatThrownBy(writer::force).hasMessageContaining("was overwritten while");
        assertThatThrownBy(writer::close).hasMessageContaining("was overwritten while");
        InStorage.open(Peer.SPEC, OffHeap.file(file)).close();
    }

    @Test
    void aMovedFileIsClosedWhole() throws IOException {
        QuotientFilter filter = InStorage.create(Peer.SPEC, OffHeap.file(file));
        filter.add(1);
        Path moved = Files.move(file, directory.resolve("moved"));
        assertThatThrownBy(filter::close).hasMessageContaining(NOTICE);
        assertThat(Checks.isDirty(moved)).isFalse();
        try (MembershipFilter reader = InStorage.openReadOnly(OffHeap.file(moved))) {
            assertThat(reader.mightContain(1)).isTrue();
        }
    }

    @Test
    void writersThatComeAndGoAreNeverRefusedAndLeaveNothing() throws Exception {
        try (Peer one = new Peer(file);
                Peer two = new Peer(file)) {
            Checks.inParallel(4, thread -> {
                for (int round = 0; round < 100; round++) {
                    if (thread < 2) {
                        (thread == 0 ? one : two).tell("write", "close");
                    } else {
                        InStorage.openOrCreate(Peer.SPEC, OffHeap.file(file)).close();
                    }
                }
            });
        }
        assertThat(Checks.isDirty(file)).isFalse();
        assertThat(Checks.names(directory)).containsExactly("filter");
    }

    @Test
    void aWriterNeedsNoRightToTheDirectoryAndSharesTheLockFileOfAnotherUser() throws IOException {
        try (Peer guest = new Peer(Linux.asUser(4001), file)) {
            InStorage.create(Peer.SPEC, OffHeap.file(file)).close();
            Files.setAttribute(file, "unix:uid", 4001);
            guest.tell("write", "add");
            assertThat(Checks.names(directory)).containsExactly("filter");
            assertThatThrownBy(() -> InStorage.seal(file)).hasMessageContaining("open for writing");
            QuotientFilter lockFileMaker = InStorage.open(Peer.SPEC, OffHeap.file(file));
            guest.tell("close", "write");
            lockFileMaker.close();
            Files.delete(file);
            assertThatThrownBy(() -> InStorage.create(Peer.SPEC, OffHeap.file(file)))
                    .hasMessageContaining(REFUSAL);
        }
    }

    @Test
    void aWriterThatDroppedAllItsLocksIsStillSeen() throws IOException {
        try (Peer writer = new Peer(file).tell("write", "copy all")) {
            assertThatThrownBy(() -> InStorage.seal(file)).hasMessageContaining("open for writing");
        }
        InStorage.seal(file);
    }
}
