package io.offsieve.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * The second step of the input: its content as UTF-8.
 *
 * @param source the encoding that the input had
 * @param mark the byte-order mark that the input had, or no bytes
 */
@SuppressWarnings("ArrayRecordComponent") // Texts are never compared.
record Text(InputStream utf8, Charset source, byte[] mark) {
    /** Decodes by the byte-order mark if there is one, and otherwise by the given encoding. */
    static Text decode(InputStream in, Charset given) throws IOException {
        ByteOrderMark found = BOMInputStream.builder()
                .setByteArray(Unpacking.signature(in))
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get()
                .getBOM();
        byte[] mark = in.readNBytes(found == null ? 0 : found.length());
        Charset source = found == null ? given : Charset.forName(found.getCharsetName());
        return new Text(source.equals(UTF_8) ? in : new Recoded(in, source), source, mark);
    }

    /**
     * Puts a zero byte in place of anything invalid, so that the line which holds it can be named. The stream that
     * Commons IO has for this job waits until its buffer is full, which would hold up a slow pipe.
     */
    private static final class Recoded extends InputStream {
        private final Reader reader;
        private final char[] chars = new char[1 << 13];
        private ByteArrayInputStream recoded = new ByteArrayInputStream(new byte[0]);

        Recoded(InputStream in, Charset source) {
            reader = new InputStreamReader(
                    in,
                    source.newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                            .replaceWith("\0"));
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            if (recoded.available() == 0) {
                // A decoder never ends its output between the two halves of a surrogate pair.
                int count = reader.read(chars);
                if (count < 0) {
                    return -1;
                }
                recoded = new ByteArrayInputStream(new String(chars, 0, count).getBytes(UTF_8));
            }
            return recoded.read(target, offset, length);
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }
    }
}
