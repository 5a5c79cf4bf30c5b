package io.offsieve.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.BloomSpec;
import io.offsieve.CuckooFilter;
import io.offsieve.CuckooSpec;
import io.offsieve.FilterFileException;
import io.offsieve.Keys;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.registry.Kinds;
import io.offsieve.internal.registry.Specs;
import io.offsieve.offheap.OffHeap;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(120)
class StreamTest {
    @TempDir
    Path directory;

    static List<String> names() {
        return GoldenTest.names();
    }

    @ParameterizedTest
    @MethodSource("names")
    void everyFlippedByteAndEveryCutIsRefused(String name) throws IOException {
        byte[] image = GoldenTest.golden(name);
        for (int at = 0; at < image.length; at += at < 400 || at > image.length - 40 ? 1 : 29) {
            byte[] flipped = image.clone();
            flipped[at] ^= (byte) (1 << (at % 8));
            for (byte[] bad : List.of(flipped, Arrays.copyOf(image, at))) {
                assertThatThrownBy(() -> Checks.inPlace(bad)).isInstanceOf(FilterFileException.class);
                assertThatThrownBy(() -> Filters.readFrom(new ByteArrayInputStream(bad), OffHeap.memory()))
                        .isInstanceOf(FilterFileException.class);
            }
        }
    }

    @Property(seed = "9", tries = 3000)
    void forgedImagesGiveAFilterOrAClearError(@ForAll long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] image = GoldenTest.golden(names().get(random.nextInt(names().size())));
        for (int changes = 1 + random.nextInt(1 << random.nextInt(7)); changes > 0; changes--) {
            image[random.nextInt(random.nextInt(changes) == 0 ? 256 : image.length)] =
                    (byte) (random.nextInt(256) >> random.nextInt(8));
        }
        ReaderFuzzer.fuzzerTestOneInput(image);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aWriterOfADamagedCuckooTableGetsAnErrorAndNoEndlessSearch() {
        CuckooSpec spec = CuckooSpec.of(100, 0.001);
        ByteBuffer buffer = ByteBuffer.allocateDirect((int) spec.plan().bytes());
        CuckooFilter filter = Filters.create(spec, OffHeap.buffer(buffer));
        SplittableRandom random = new SplittableRandom(1);
        for (int at = Header.FIXED_BYTES; at < buffer.capacity(); at += Long.BYTES) {
            buffer.putLong(at, random.nextLong());
        }
        assertThatThrownBy(() -> Subject.addRange(filter, 0, 100))
                .isInstanceOf(FilterFileException.class)
                .hasMessageContaining("malformed");
    }

    @Test
    void aQuotientJournalThatPointsBeforeTheTableIsRefused() throws IOException {
        byte[] image = GoldenTest.golden("quotient");
        // The action "open a slot", at slot 0 and not as the start of a run.
        image[Header.FIXED_BYTES + 256] = 1;
        assertThatThrownBy(() ->
                        Filters.readFrom(new ByteArrayInputStream(ReaderFuzzer.withChecksums(image)), OffHeap.memory()))
                .isInstanceOf(FilterFileException.class)
                .hasMessageContaining("journal");
    }

    @ParameterizedTest
    @CsvSource({"8,format version 99", "10,filter kind 99", "11,hash 99"})
    void whatThisReleaseDoesNotKnowIsRefusedByName(int at, String named) throws IOException {
        byte[] image = GoldenTest.golden("bloom");
        image[at] = 99;
        assertThatThrownBy(() -> Checks.inPlace(ReaderFuzzer.withChecksums(image)))
                .hasMessageContaining(named);
    }

    @Test
    void aShortStreamThatClaimsHalfATerabyteTakesNoMemory() {
        Header header = Kinds.header(Specs.request(BloomSpec.of(400_000_000_000L, 0.01)));
        byte[] claim = header.sealedWith(header.bodyBytes()).encode();
        assertThatThrownBy(() -> Filters.readFrom(new ByteArrayInputStream(claim), OffHeap.memory()))
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> Filters.readFrom(new ByteArrayInputStream(claim), OffHeap.memory(), 1 << 20))
                .hasMessageContaining("limit is 1048576");
    }

    @Test
    void aDamagedStreamLeavesNoFile() throws IOException {
        byte[] image = GoldenTest.golden("bloom");
        image[300] ^= 1;
        assertThatThrownBy(() ->
                        Filters.readFrom(new ByteArrayInputStream(image), OffHeap.file(directory.resolve("copy"))))
                .hasMessageContaining("body checksum");
        assertThat(Checks.names(directory)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void filtersInOneSlowStreamAnswerAlikeInANewJvm(Subject kind) throws IOException {
        Path file = directory.resolve("stream");
        List<String> expected = new ArrayList<>();
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            for (long keys : new long[] {1, 6, 7, 49, 50, 51, 64, 3000, 3050, 3200, 420_000}) {
                try (MembershipFilter filter = kind.filled(keys, 0.01, OffHeap.memory())) {
                    filter.writeTo(out);
                    expected.add(answers(filter));
                }
            }
        }
        try (Child child = new Child(StreamTest.class, file, expected.size())) {
            for (String answers : expected) {
                child.expect(answers);
            }
        }
    }

    private static String answers(MembershipFilter filter) {
        return filter.info().layout()
                + LongStream.range(-20_000, 20_000).filter(filter::mightContain).reduce(0, Keys::of);
    }

    public static void main(String[] args) throws IOException {
        try (InputStream oneByteAtATime = new FilterInputStream(new BufferedInputStream(new FileInputStream(args[0]))) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return super.read(target, offset, Math.min(1, length));
            }
        }) {
            for (int i = 0; i < Integer.parseInt(args[1]); i++) {
                try (MembershipFilter filter = Filters.readFrom(oneByteAtATime, OffHeap.memory())) {
                    System.out.println(answers(filter));
                    Subject.add(filter, 0);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFilterOpensInPlaceAtAnyOffsetOfALargerFile(Subject kind) throws IOException {
        Path file = directory.resolve("table");
        long length;
        try (OutputStream out = Files.newOutputStream(file);
                MembershipFilter filter = kind.filled(3000, 0.01, OffHeap.memory())) {
            out.write(new byte[4099]);
            length = filter.writeTo(out);
            out.write(new byte[100]);
        }
        try (MembershipFilter embedded = Filters.openReadOnly(OffHeap.slice(file, 4099, length))) {
            embedded.preTouch();
            Checks.assertHolds(embedded, 0, 3000);
        }
        assertThatThrownBy(() -> Filters.openReadOnly(OffHeap.slice(file, 4099, length - 1)))
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> Filters.open(MembershipFilter.class, OffHeap.slice(file, 4099, length)))
                .hasMessageContaining("read-only");
    }
}
