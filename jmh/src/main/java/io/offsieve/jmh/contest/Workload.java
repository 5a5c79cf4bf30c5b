package io.offsieve.jmh.contest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.Keys;
import io.offsieve.agrona.AgronaKeys;
import io.offsieve.chronicle.ChronicleKeys;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.LongStream;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** A stream of keys in one shape. Text keys are laid out in the order they are read, as if just parsed. */
public final class Workload {
    public enum Source {
        LONG,
        STRING,
        BYTES,
        BUFFER,
        SEGMENT,
        AGRONA,
        CHRONICLE
    }

    public final Source source;
    public final int size;
    public final int length;
    public final long[] longs;
    public final String[] strings;
    public final byte[][] arrays;
    public final ByteBuffer buffer;
    public final MemorySegment segment;
    public final DirectBuffer agrona;
    public final BytesStore<?, ?> chronicle;

    /** Takes key numbers: members are those from 0 up to the capacity. */
    public Workload(String shape, LongStream numbers) {
        source = Source.valueOf(shape.replaceAll("\\d", "").toUpperCase(Locale.ROOT));
        length = source == Source.LONG ? 0 : Integer.parseInt(shape.replaceAll("\\D", ""));
        longs = numbers.map(Workload::key).toArray();
        size = longs.length;
        strings = new String[source == Source.STRING ? size : 0];
        arrays = new byte[source == Source.BYTES ? size : 0][];
        Arrays.setAll(strings, this::text);
        Arrays.setAll(arrays, i -> text(i).getBytes(UTF_8));
        buffer = ByteBuffer.allocateDirect(source.compareTo(Source.BUFFER) >= 0 ? size * length : 0);
        for (int i = 0; buffer.hasRemaining(); i++) {
            buffer.put(text(i).getBytes(UTF_8));
        }
        segment = MemorySegment.ofBuffer(buffer.clear());
        agrona = new UnsafeBuffer(buffer);
        chronicle = source == Source.CHRONICLE ? BytesStore.follow(buffer) : BytesStore.empty();
    }

    /** The digest of a key that is not a long. */
    public long digest(int index) {
        int at = index * length;
        if (source == Source.STRING) {
            return Keys.utf8(strings[index]);
        }
        if (source == Source.BYTES) {
            return Keys.of(arrays[index]);
        }
        if (source == Source.AGRONA) {
            return AgronaKeys.of(agrona, at, length);
        }
        if (source == Source.CHRONICLE) {
            return ChronicleKeys.of(chronicle, at, length);
        }
        return source == Source.BUFFER ? Keys.of(buffer, at, length) : Keys.of(segment, at, length);
    }

    public static long key(long number) {
        long x = number * 0xd1342543de82ef95L;
        x = (x ^ (x >>> 32)) * 0xd1342543de82ef95L;
        return x ^ (x >>> 29);
    }

    private String text(int index) {
        String padded = "https://example.org/some/long/path/of/a/page/".repeat(1 + length / 40)
                + HexFormat.of().toHexDigits(longs[index]);
        return padded.substring(padded.length() - length);
    }
}
