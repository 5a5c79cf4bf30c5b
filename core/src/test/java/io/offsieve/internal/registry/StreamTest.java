package io.offsieve.internal.registry;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.offsieve.BloomSpec;
import io.offsieve.FilterFileException;
import io.offsieve.Keys;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.format.Header;
import io.offsieve.testing.Child;
import io.offsieve.testing.Golden;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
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
import org.junit.jupiter.params.provider.FieldSource;

@Timeout(120)
class StreamTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @FieldSource("io.offsieve.testing.Golden#NAMES")
    void everyFlippedByteAndEveryCutIsRefused(String name) throws IOException {
        byte[] image = Golden.newest(name);
        for (int at = 0; at < image.length; at += at < 400 || at > image.length - 40 ? 1 : 29) {
            byte[] flipped = image.clone();
            flipped[at] ^= (byte) (1 << (at % 8));
            for (byte[] bad : List.of(flipped, Arrays.copyOf(image, at))) {
                assertThatThrownBy(() -> InMemory.inPlace(bad)).isInstanceOf(FilterFileException.class);
                assertThatThrownBy(() -> InMemory.readFrom(new ByteArrayInputStream(bad)))
                        .isInstanceOf(FilterFileException.class);
            }
        }
    }

    @Property(seed = "9", tries = 3000)
    void forgedImagesGiveAFilterOrAClearError(@ForAll long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] image = Golden.newest(Golden.NAMES.get(random.nextInt(Golden.NAMES.size())));
        for (int changes = 1 + random.nextInt(1 << random.nextInt(7)); changes > 0; changes--) {
            image[random.nextInt(random.nextInt(changes) == 0 ? 256 : image.length)] =
                    (byte) (random.nextInt(256) >> random.nextInt(8));
        }
        ReaderFuzzer.fuzzerTestOneInput(image);
    }

    @Test
    void aQuotientJournalThatPointsBeforeTheTableIsRefused() throws IOException {
        byte[] image = Golden.newest("quotient");
        // The action "open a slot", at slot 0 and not as the start of a run.
        image[Header.FIXED_BYTES + 256] = 1;
        assertThatThrownBy(() -> InMemory.readFrom(new ByteArrayInputStream(ReaderFuzzer.withChecksums(image))))
                .isInstanceOf(FilterFileException.class)
                .hasMessageContaining("journal");
    }

    @ParameterizedTest
    @CsvSource({"8,format version 99", "10,filter kind 99", "11,hash 99"})
    void whatThisReleaseDoesNotKnowIsRefusedByName(int at, String named) throws IOException {
        byte[] image = Golden.newest("bloom");
        image[at] = 99;
        assertThatThrownBy(() -> InMemory.inPlace(ReaderFuzzer.withChecksums(image)))
                .hasMessageContaining(named);
    }

    @Test
    void aShortStreamThatClaimsHalfATerabyteTakesNoMemory() {
        Header header = Specs.header(BloomSpec.of(400_000_000_000L, 0.01));
        byte[] claim = header.sealedWith(header.bodyBytes()).encode();
        assertThatThrownBy(() -> InMemory.readFrom(new ByteArrayInputStream(claim)))
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> InMemory.readFrom(new ByteArrayInputStream(claim), 1 << 20))
                .hasMessageContaining("limit is 1048576");
    }

    @ParameterizedTest
    @EnumSource
    void filtersInOneSlowStreamAnswerAlikeInANewJvm(Subject kind) throws IOException {
        Path file = directory.resolve("stream");
        List<String> expected = new ArrayList<>();
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            for (long keys : new long[] {1, 6, 7, 49, 50, 51, 64, 3000, 3050, 3200, 420_000}) {
                try (MembershipFilter filter = kind.filled(keys, 0.01)) {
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
                try (MembershipFilter filter = InMemory.readFrom(oneByteAtATime)) {
                    System.out.println(answers(filter));
                    Subject.add(filter, 0);
                }
            }
        }
    }
}
