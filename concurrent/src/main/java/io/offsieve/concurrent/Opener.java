package io.offsieve.concurrent;

import io.offsieve.MembershipFilter;
import io.offsieve.SizedSpec;
import io.offsieve.internal.format.InitialContent;
import io.offsieve.internal.format.SealedStream;
import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Region;
import io.offsieve.internal.registry.Kinds;
import io.offsieve.internal.registry.Specs;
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
        return attach(spec, Backend.of(storage).create(emptyFilter(spec), access));
    }

    <F extends MembershipFilter> F openOrCreate(SizedSpec<?, F> spec, Storage storage) {
        Backend backend = Backend.of(storage);
        Region created = backend.exists() ? null : backend.tryCreate(emptyFilter(spec), access);
        return attach(spec, created != null ? created : backend.open(access));
    }

    <F extends MembershipFilter> F open(SizedSpec<?, F> spec, Storage storage) {
        return attach(spec, Backend.of(storage).open(access));
    }

    <F extends MembershipFilter> F open(Class<F> type, Storage storage) {
        Region region = Backend.of(storage).open(access);
        return type.cast(Kinds.open(region, access, InstantSource.system(), header -> {
            if (!type.isAssignableFrom(Kinds.of(header.request().kind()).type())) {
                throw new IllegalArgumentException(region.name() + " holds a "
                        + header.request().kind() + " filter, which is not a " + type.getSimpleName());
            }
        }));
    }

    /** Makes a filter that comes with its content. */
    MembershipFilter create(InitialContent content, Storage storage) {
        Access allowed = content.header().sealed() ? Access.READ_ONLY : access;
        return Kinds.open(Backend.of(storage).create(content, allowed), allowed, InstantSource.system(), header -> {});
    }

    MembershipFilter readFrom(InputStream in, Storage storage, long maxBytes) {
        requireVacant(storage);
        try (SealedStream stream = new SealedStream(in)) {
            return create(stream.content(maxBytes, Kinds.GEOMETRY), storage);
        }
    }

    private static InitialContent emptyFilter(SizedSpec<?, ?> spec) {
        return InitialContent.empty(Kinds.header(Specs.request(spec)));
    }

    /** Fails before long work starts, or a stream is used up. */
    static void requireVacant(Storage storage) {
        Backend backend = Backend.of(storage);
        if (backend.exists()) {
            throw backend.occupied();
        }
    }

    private <F extends MembershipFilter> F attach(SizedSpec<?, F> spec, Region region) {
        return spec.type().cast(Kinds.open(region, access, spec.clock(), header -> {
            if (!header.request().satisfies(Specs.request(spec))) {
                throw new IllegalArgumentException(
                        region.name() + " holds " + header.request() + ", but the spec is " + spec);
            }
        }));
    }
}
