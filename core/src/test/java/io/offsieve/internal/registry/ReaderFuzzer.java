package io.offsieve.internal.registry;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.FilterFileException;
import io.offsieve.FilterFullException;
import io.offsieve.GuavaBloomFilter;
import io.offsieve.Keys;
import io.offsieve.MembershipFilter;
import io.offsieve.RemovableFilter;
import io.offsieve.SetIndex;
import io.offsieve.internal.format.Header;
import io.offsieve.testing.Checks;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/** Jazzer's target, and the body of the seeded property test: any bytes give a filter or a clear error. */
public final class ReaderFuzzer {
    private static final int MAX_BYTES = 1 << 16;

    private ReaderFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        read(input);
        read(withChecksums(input));
    }

    private static void read(byte[] image) {
        try (MembershipFilter filter = InMemory.readFrom(new ByteArrayInputStream(image), MAX_BYTES)) {
            use(filter);
            write(filter);
        } catch (FilterFileException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
        try (MembershipFilter filter = InMemory.inPlace(image)) {
            use(filter);
        } catch (FilterFileException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
    }

    private static void use(MembershipFilter filter) {
        filter.info();
        filter.computeStats();
        if (filter instanceof GuavaBloomFilter guava) {
            // Each funnel refuses some keys, but every one takes a hash.
            guava.mightContainHash(-1, Long.MAX_VALUE);
            return;
        }
        // Text that every recipe takes.
        filter.mightContain("0".repeat(16));
        Checks.hits(filter, 0, 20, key -> key);
        if (filter instanceof SetIndex index) {
            long[] keys =
                    IntStream.range(0, 20).mapToLong(i -> Keys.utf8("key-" + i)).toArray();
            index.setsOf(keys, 0, keys.length, new int[keys.length], new int[2 * index.maxSetsPerKey()]);
        }
    }

    /** A writable file's body has no checksum, so writers too must cope with any content. */
    private static void write(MembershipFilter filter) {
        for (long key = 0; key < 20 && !filter.info().sealed(); key++) {
            try {
                Subject.add(filter, key);
            } catch (FilterFullException | IllegalArgumentException refused) {
                assertThat(refused.getMessage()).isNotBlank();
            }
            if (filter instanceof RemovableFilter removable) {
                removable.remove("0".repeat(16));
                removable.remove(key / 2);
            }
        }
    }

    /** Gets mutations past both checksums, to the validation behind them. */
    static byte[] withChecksums(byte[] input) {
        ByteBuffer image = ByteBuffer.wrap(input.clone()).order(ByteOrder.LITTLE_ENDIAN);
        long notes =
                input.length < Header.FIXED_BYTES + 8 ? -1 : (Integer.toUnsignedLong(image.getInt(112)) + 63) & -64;
        if (notes >= 0 && Header.FIXED_BYTES + notes <= input.length) {
            CRC32C crc = new CRC32C();
            crc.update(image.array(), 0, 120);
            crc.update(image.array(), Header.FIXED_BYTES, (int) notes);
            image.putLong(120, crc.getValue());
            crc.reset();
            crc.update(image.array(), 0, input.length - 8);
            image.putLong(input.length - 8, crc.getValue());
        }
        return image.array();
    }
}
