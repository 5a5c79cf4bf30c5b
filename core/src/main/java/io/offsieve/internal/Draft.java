package io.offsieve.internal;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.Consumer;

/**
 * A filter about to be made.
 *
 * @param fill writes the body, given zeroed, before anyone else can see it; if it throws, no filter appears
 */
public record Draft(Header header, Consumer<MemorySegment> fill) {
    public static Draft empty(Request request) {
        return new Draft(Header.plan(request), body -> {});
    }

    public static Draft startingWith(Header header, List<MemorySegment> pieces, Consumer<MemorySegment> fillRest) {
        return new Draft(header, body -> {
            MemorySegment rest = body;
            for (MemorySegment piece : pieces) {
                rest = rest.copyFrom(piece).asSlice(piece.byteSize());
            }
            fillRest.accept(rest);
        });
    }

    /** Writes all but the magic number, which the storage sets last to make the filter appear. */
    public void writeTo(MemorySegment image) {
        byte[] start = header.encode();
        MemorySegment.copy(start, Long.BYTES, image, ValueLayout.JAVA_BYTE, Long.BYTES, start.length - Long.BYTES);
        fill.accept(image.asSlice(start.length, header.bodyBytes()));
        if (header.sealed()) {
            Seal.finish(header, image);
        }
    }
}
