package io.offsieve.offheap.internal.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.filter.AbstractFilter;
import io.offsieve.offheap.OffHeap;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.testing.InStorage;
import io.offsieve.offheap.testing.Linux;
import io.offsieve.offheap.testing.Peer;
import io.offsieve.testing.Checks;
import io.offsieve.testing.Child;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import io.offsieve.testing.WithFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that cannot supply a page that is mapped. Each case runs in a child, since a failure would end the JVM. */
@Timeout(200)
class MissingPagesTest extends WithFile {
    private static final BloomSpec SPEC = BloomSpec.of(8_000_000, 0.01);

    private static String outcome(Runnable call) {
        try {
            call.run();
            return "ok";
        } catch (FilterFileException | InternalError e) {
            return e.getMessage();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4096})
    void callsThatCanAskAboutATruncatedFileThrow(int size) throws IOException {
        try (Child child = new Child(Truncator.class, directory, size)) {
            for (Subject kind : Subject.values()) {
                for (String call :
                        List.of("preTouch", "computeStats", "writeTo", "copy", "publish", "force", "close")) {
                    assertThat(child.read()).as(kind + " " + call).contains("is cut short");
                }
            }
            child.expect("done");
        }
        assertThat(Checks.names(directory)).hasSize(Subject.values().length);
    }

    static final class Truncator {
        public static void main(String[] args) throws IOException {
            for (Subject kind : Subject.values()) {
                Path file = Path.of(args[0], kind.name());
                MembershipFilter filter = InStorage.filled(kind, 20_000, 0.001, OffHeap.file(file));
                try (RandomAccessFile other = new RandomAccessFile(file.toFile(), "rw")) {
                    other.setLength(Integer.parseInt(args[1]));
                }
                Stream.<Runnable>of(
                                filter::preTouch,
                                filter::computeStats,
                                () -> Checks.bytes(filter),
                                () -> InMemory.copy(filter),
                                () -> OffHeap.publish(file.resolveSibling("published"), filter),
                                ((AbstractFilter) filter)::force,
                                filter::close)
                        .forEach(call -> System.out.println(outcome(call)));
            }
            System.out.println("done");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "mapped", "new mapped"})
    void aFileWithHolesIsRefusedOnAFullDiskAndOtherwiseGetsItsBlocks(String storage) throws IOException {
        List<String> smallDisk = Linux.container("mount -t tmpfs -o size=32m none " + directory);
        try (Child child = new Child(smallDisk, List.of(), SparseWriter.class, file, storage)) {
            assertThat(child.read()).contains("cannot reserve disk space", "free");
            child.expect("written");
        }
    }

    @Test
    void bothSidesOfAReflinkCopyThrowOnAFullDisk() throws IOException {
        Path image = directory.resolve("image");
        assumeTrue(Linux.succeeds(List.of("mkfs.xfs", "-q", "-d", "file,size=300m,name=" + image)), "needs xfsprogs");
        Path disk = Files.createDirectory(directory.resolve("disk"));
        try (Child child =
                new Child(Linux.container("mount -o loop " + image + " " + disk), List.of(), Reflinker.class, disk)) {
            assertThat(child.read()).contains("cannot reserve disk space", "copy");
            assertThat(child.read()).contains("cannot reserve disk space", "original");
        }
    }

    static final class Reflinker {
        public static void main(String[] args) throws IOException {
            Path original = Path.of(args[0], "original");
            Path copy = Path.of(args[0], "copy");
            InStorage.filled(Subject.BLOOM, 8_000_000, 0.01, OffHeap.file(original))
                    .close();
            assertThat(Linux.succeeds(List.of("cp", "--reflink=always", original.toString(), copy.toString())))
                    .isTrue();
            BloomFilter filter = InStorage.open(SPEC, OffHeap.file(original));
            long ballast = original.toFile().getUsableSpace() - (1 << 20);
            assertThat(Linux.succeeds(List.of("fallocate", "-l", Long.toString(ballast), args[0] + "/ballast")))
                    .isTrue();
            System.out.println(
                    outcome(() -> InStorage.open(SPEC, OffHeap.file(copy)).preTouch()));
            System.out.println(outcome(filter::preTouch));
        }
    }

    static final class SparseWriter {
        public static void main(String[] args) throws IOException {
            Path file = Path.of(args[0]);
            if (!args[1].startsWith("new")) {
                Path original = file.resolveSibling("original");
                InStorage.create(SPEC, OffHeap.file(original)).close();
                try (RandomAccessFile copy = new RandomAccessFile(file.toFile(), "rw")) {
                    copy.write(Files.readAllBytes(original), 0, 4096);
                    copy.setLength(Files.size(original));
                }
            }
            Storage storage = args[1].equals("file")
                    ? OffHeap.file(file)
                    : OffHeap.segment(Peer.map(file, 0, SPEC.plan().bytes(), Arena.global()));
            Path ballast = fillDisk(file.resolveSibling("ballast"), 6 << 20);
            System.out.println(outcome(() -> Subject.addRange(InStorage.openOrCreate(SPEC, storage), 0, 100_000)));
            Files.delete(ballast);
            try (BloomFilter filter = InStorage.openOrCreate(SPEC, storage)) {
                fillDisk(ballast, 0);
                Subject.addRange(filter, 0, 100_000);
                Checks.assertHolds(filter, 0, 100_000);
            }
            System.out.println("written");
        }

        private static Path fillDisk(Path ballast, long spared) throws IOException {
            return Files.write(
                    ballast, new byte[(int) (ballast.getParent().toFile().getUsableSpace() - spared)]);
        }
    }
}
