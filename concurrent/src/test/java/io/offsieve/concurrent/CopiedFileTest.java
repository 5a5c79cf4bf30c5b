package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.QuotientFilter;
import io.offsieve.internal.format.Control;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Copies of a file that was open for writing. */
@Timeout(120)
class CopiedFileTest extends WithFile {
    private static final String REFUSAL = "may have lost keys: it is a copy";

    private static void assertRefusedUntilAccepted(Storage copy, Subject kind) {
        assertThatThrownBy(() -> Filters.openReadOnly(copy))
                .isInstanceOf(FilterFileException.class)
                .hasMessageContaining(REFUSAL);
        assertThatThrownBy(() -> Filters.openOrCreate(kind.spec(1000, 0.01), copy))
                .hasMessageContaining(REFUSAL);
        Filters.openReadOnly(copy.acceptingLostKeys()).close();
        assertThatThrownBy(() -> Filters.openReadOnly(copy)).hasMessageContaining(REFUSAL);
        Filters.open(MembershipFilter.class, copy.acceptingLostKeys()).close();
        try (MembershipFilter accepted = Filters.openReadOnly(copy)) {
            Checks.assertHolds(accepted, 0, 1000);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCopyInAFileOrABufferIsRefusedUntilAccepted(Subject kind) throws IOException {
        try (MembershipFilter _ = kind.filled(1000, 0.01, OffHeap.file(file))) {
            assertRefusedUntilAccepted(OffHeap.file(Files.copy(file, directory.resolve("copy"))), kind);
            byte[] bytes = Files.readAllBytes(file);
            assertRefusedUntilAccepted(
                    OffHeap.buffer(
                            ByteBuffer.allocateDirect(bytes.length).put(bytes).flip()),
                    kind);
        }
    }

    @Test
    void aCopyInsideALargerFileIsRefusedUntilAccepted() throws IOException {
        try (MembershipFilter _ = Subject.BLOOM.filled(1000, 0.01, OffHeap.file(file))) {
            Path archive = Files.write(directory.resolve("archive"), new byte[512]);
            Files.write(archive, Files.readAllBytes(file), StandardOpenOption.APPEND);
            Storage slice = OffHeap.slice(archive, 512, Files.size(file));
            assertThatThrownBy(() -> Filters.openReadOnly(slice)).hasMessageContaining(REFUSAL);
            Filters.openReadOnly(slice.acceptingLostKeys()).close();
        }
    }

    @Test
    void aCopyThatGetsTheInodeNumberOfItsOriginalIsRefused() throws IOException {
        new Peer(file).tell("write").crash();
        Object inode = Files.getAttribute(file, "unix:ino");
        byte[] backup = Files.readAllBytes(file);
        assumeTrue(!Files.getAttribute(directory, "creationTime").equals(Files.getLastModifiedTime(directory)));
        Files.delete(file);
        for (int i = 0; i < 100 && !Files.exists(file); i++) {
            Path copy = Files.write(directory.resolve("copy" + i), backup);
            if (Files.getAttribute(copy, "unix:ino").equals(inode)) {
                Files.move(copy, file);
            }
        }
        assumeTrue(Files.exists(file), "the number was not used again");
        assertThatThrownBy(() -> Filters.openReadOnly(OffHeap.file(file))).hasMessageContaining(REFUSAL);
    }

    @Test
    void renamesLinksAndCopiesOfAClosedFileAreTrusted() throws IOException {
        new Peer(file).tell("write", "add").crash();
        Path moved = Files.move(
                file, Files.createDirectory(directory.resolve("elsewhere")).resolve("moved"));
        Filters.openReadOnly(OffHeap.file(moved)).close();
        Filters.open(Peer.SPEC, OffHeap.file(Files.createLink(file, moved))).close();
        try (QuotientFilter copy = Filters.open(Peer.SPEC, OffHeap.file(Files.copy(file, directory.resolve("copy"))))) {
            Checks.assertHolds(copy, 0, 100);
        }
    }

    @Test
    void aMarkThatNamesNoFileIsJudgedByItsBootAlone() throws IOException {
        new Peer(file).tell("write", "add").crash();
        Checks.overwrite(file, Control.PLACE, 0);
        Checks.overwrite(file, Control.BOOT_TIME, 0);
        Filters.openReadOnly(OffHeap.file(file)).close();
        Checks.overwrite(file, Control.BOOT, 1);
        assertThatThrownBy(() -> Filters.openReadOnly(OffHeap.file(file))).hasMessageContaining("machine went down");
    }
}
