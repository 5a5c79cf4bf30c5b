package io.offsieve.internal;

import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import java.lang.foreign.ValueLayout;
import java.time.InstantSource;
import java.util.function.Consumer;

/** One open filter's header and bytes. Opening validates everything that the algorithms go on to trust. */
public final class Image {
    private final Header header;
    private final Region region;
    private final Access access;
    private final InstantSource clock;
    private final Words control;
    private final Words body;

    private Image(Header header, Region region, Access access, InstantSource clock) {
        this.header = header;
        this.region = region;
        this.access = access;
        this.clock = clock;
        this.control = new Words(region.slice(0, Header.FIXED_BYTES), access);
        this.body = words(0, header.layout().bodyBytes());
    }

    /**
     * Opens the filter in a region, and takes over the closing of the region, also on failure.
     *
     * @param check sees the header before anything is written, and throws to refuse it
     */
    public static MembershipFilter open(Region region, Access access, InstantSource clock, Consumer<Header> check) {
        try {
            Header header = readHeader(region);
            check.accept(header);
            if (!header.sealed()) {
                region.admit(header);
            } else if (access == Access.READ_ONLY) {
                Seal.verify(region, header);
            } else {
                throw isSealed(region);
            }
            return header.layout().attach(new Image(header, region, header.sealed() ? Access.SEALED : access, clock));
        } catch (RuntimeException | Error e) {
            try (region) {
                throw e;
            }
        }
    }

    public static FilterFileException isSealed(Region region) {
        return new FilterFileException(region.name() + " is sealed, so it can only be opened read-only");
    }

    /** The refusal that {@link Region#acceptsLostKeys()} waives; {@code why} is a clause such as "it was copied". */
    public static FilterFileException mayHaveLostKeys(Region region, String why) {
        return new FilterFileException(region.name() + " may have lost keys: " + why + ". Rebuild it, or accept the"
                + " loss with Storage.acceptingLostKeys() or 'offsieve verify --accept-lost-keys'");
    }

    public FilterFileException mayHaveLostKeys(String why) {
        return mayHaveLostKeys(region, why);
    }

    public static Header readHeader(Region region) {
        long size = region.size();
        int length = Header.length(start(region, Math.min(size, Header.FIXED_BYTES)), region.name());
        Header header = Header.decode(start(region, Math.min(size, length)), region.name());
        Header.requireBytes(region.name(), size, header.totalBytes());
        return header;
    }

    private static byte[] start(Region region, long length) {
        return region.slice(0, length).toArray(ValueLayout.JAVA_BYTE);
    }

    public Header header() {
        return header;
    }

    public Request request() {
        return header.request();
    }

    public Region region() {
        return region;
    }

    public InstantSource clock() {
        return clock;
    }

    /** The header, for its {@link Control} words. */
    public Words control() {
        return control;
    }

    /** The body as it was at birth. Operations begin on these words, which know the writer and the closing. */
    public Words body() {
        return body;
    }

    /** Maps a range that is given from the body's start. */
    public Words words(long offset, long length) {
        long start = header.bodyOffset() + offset;
        long present = header.sealed() ? header.bodyOffset() + header.bodyBytes() : region.size();
        Header.requireBytes(region.name(), present, start + length);
        return new Words(region.slice(start, length), access);
    }

    /** Grows the storage to hold a body of this size. */
    public void reserve(long bodyBytes) {
        region.reserve(header.bodyOffset() + bodyBytes);
    }

    public FilterFileException damaged(String symptom) {
        return Header.damaged(region.name(), symptom);
    }

    void close() {
        body.close();
        region.close();
    }
}
