package io.offsieve.concurrent;

import io.offsieve.MembershipFilter;
import io.offsieve.SizedSpec;
import io.offsieve.internal.Access;
import io.offsieve.internal.Draft;
import io.offsieve.internal.Image;
import io.offsieve.internal.Region;
import io.offsieve.internal.SealedStream;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Backend;
import java.io.InputStream;
import java.time.InstantSource;

/** Brings a spec and a storage together, for one kind of access. */
enum Opener {
    READ_ONLY(Access.READ_ONLY),
    SHARED(Access.SHARED),
    SINGLE_THREAD(Access.SINGLE_THREAD);

    private final Access access;

    Opener(Access access) {
        this.access = access;
    }

    <F extends MembershipFilter> F create(SizedSpec<?, F> spec, Storage storage) {
        return attach(spec, Backend.of(storage).create(Draft.empty(spec.request()), access));
    }

    <F extends MembershipFilter> F openOrCreate(SizedSpec<?, F> spec, Storage storage) {
        Backend backend = Backend.of(storage);
        Region created = backend.exists() ? null : backend.tryCreate(Draft.empty(spec.request()), access);
        return attach(spec, created != null ? created : backend.open(access));
    }

    <F extends MembershipFilter> F open(SizedSpec<?, F> spec, Storage storage) {
        return attach(spec, Backend.of(storage).open(access));
    }

    <F extends MembershipFilter> F open(Class<F> type, Storage storage) {
        Region region = Backend.of(storage).open(access);
        return type.cast(Image.open(region, access, InstantSource.system(), header -> {
            if (!type.isAssignableFrom(header.type())) {
                throw new IllegalArgumentException(region.name() + " holds a "
                        + header.request().kind() + " filter, which is not a " + type.getSimpleName());
            }
        }));
    }

    /** Makes a filter that comes with its content. */
    MembershipFilter create(Draft draft, Storage storage) {
        Access allowed = draft.header().sealed() ? Access.READ_ONLY : access;
        return Image.open(Backend.of(storage).create(draft, allowed), allowed, InstantSource.system(), header -> {});
    }

    MembershipFilter readFrom(InputStream in, Storage storage, long maxBytes) {
        requireVacant(storage);
        try (SealedStream stream = new SealedStream(in)) {
            return create(stream.draft(maxBytes), storage);
        }
    }

    /** Fails before long work starts, or a stream is used up. */
    static void requireVacant(Storage storage) {
        Backend backend = Backend.of(storage);
        if (backend.exists()) {
            throw backend.occupied();
        }
    }

    private <F extends MembershipFilter> F attach(SizedSpec<?, F> spec, Region region) {
        return spec.type().cast(Image.open(region, access, spec.clock(), header -> {
            if (!header.request().satisfies(spec.request())) {
                throw new IllegalArgumentException(
                        region.name() + " holds " + header.request() + ", but the spec is " + spec);
            }
        }));
    }
}
