package io.offsieve.internal.format;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.Consumer;

/**
 * The header of a filter that is about to be made, and the step that fills its body.
 *
 * @param fill writes the body, which starts as zeros, before anyone else can see it; if it throws, no filter appears
 */
public record InitialContent(Header header, Consumer<MemorySegment> fill) {
    public static InitialContent empty(Header header) {
        return new InitialContent(header, body -> {});
    }

    public static InitialContent startingWith(
            Header header, List<MemorySegment> pieces, Consumer<MemorySegment> fillRest) {
        return new InitialContent(header, body -> {
            MemorySegment rest = body;
            for (MemorySegment piece : pieces) {
                rest = rest.copyFrom(piece).asSlice(piece.byteSize());
            }
            fillRest.accept(rest);
        });
    }

    /** Writes all but the magic number, which the storage sets last to make the filter appear. */
    public void writeTo(MemorySegment memory) {
        byte[] start = header.encode();
        MemorySegment.copy(start, Long.BYTES, memory, ValueLayout.JAVA_BYTE, Long.BYTES, start.length - Long.BYTES);
        fill.accept(memory.asSlice(start.length, header.bodyBytes()));
        if (header.sealed()) {
            Seal.finish(header, memory);
        }
    }
}
