package io.offsieve.offheap.testing;

import io.offsieve.MembershipFilter;
import io.offsieve.SizedSpec;
import io.offsieve.internal.filter.AbstractFilter;
import io.offsieve.internal.format.InitialContent;
import io.offsieve.internal.memory.Access;
import io.offsieve.internal.memory.Region;
import io.offsieve.offheap.Storage;
import io.offsieve.offheap.internal.Backend;
import io.offsieve.offheap.internal.publish.Publisher;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.Subject;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/** Makes and opens filters in a storage, as the front door in the module above does. "Alone" is single-thread mode. */
public final class InStorage {
    private InStorage() {}

    public static <F extends MembershipFilter> F create(SizedSpec<?, F> spec, Storage storage) {
        return create(spec, storage, Access.SHARED);
    }

    public static <F extends MembershipFilter> F createAlone(SizedSpec<?, F> spec, Storage storage) {
        return create(spec, storage, Access.SINGLE_THREAD);
    }

    private static <F extends MembershipFilter> F create(SizedSpec<?, F> spec, Storage storage, Access access) {
        return InMemory.open(spec, Backend.of(storage).create(InMemory.emptyContent(spec), access), access);
    }

    public static MembershipFilter filled(Subject kind, long keys, double rate, Storage storage) {
        MembershipFilter filter = create(kind.spec(keys, rate), storage);
        Subject.addRange(filter, 0, keys);
        return filter;
    }

    public static <F extends MembershipFilter> F openOrCreate(SizedSpec<?, F> spec, Storage storage) {
        return openOrCreate(spec, storage, Access.SHARED);
    }

    public static <F extends MembershipFilter> F openOrCreateAlone(SizedSpec<?, F> spec, Storage storage) {
        return openOrCreate(spec, storage, Access.SINGLE_THREAD);
    }

    private static <F extends MembershipFilter> F openOrCreate(SizedSpec<?, F> spec, Storage storage, Access access) {
        Backend backend = Backend.of(storage);
        Region created = backend.exists() ? null : backend.tryCreate(InMemory.emptyContent(spec), access);
        return InMemory.open(spec, created != null ? created : backend.open(access), access);
    }

    public static <F extends MembershipFilter> F open(SizedSpec<?, F> spec, Storage storage) {
        return open(spec, storage, Access.SHARED);
    }

    public static <F extends MembershipFilter> F openAlone(SizedSpec<?, F> spec, Storage storage) {
        return open(spec, storage, Access.SINGLE_THREAD);
    }

    public static <F extends MembershipFilter> F openReadOnly(SizedSpec<?, F> spec, Storage storage) {
        return open(spec, storage, Access.READ_ONLY);
    }

    private static <F extends MembershipFilter> F open(SizedSpec<?, F> spec, Storage storage, Access access) {
        return InMemory.open(spec, Backend.of(storage).open(access), access);
    }

    public static <F extends MembershipFilter> F open(Class<F> type, Storage storage) {
        return type.cast(open(storage, Access.SHARED));
    }

    public static MembershipFilter openReadOnly(Storage storage) {
        return open(storage, Access.READ_ONLY);
    }

    private static MembershipFilter open(Storage storage, Access access) {
        return InMemory.open(Backend.of(storage).open(access), access);
    }

    public static MembershipFilter copy(MembershipFilter source, Storage storage) {
        InitialContent content = ((AbstractFilter) source).copy(Arena.ofAuto());
        Access access = InMemory.accessTo(content);
        return InMemory.open(Backend.of(storage).create(content, access), access);
    }

    public static void seal(Path path) {
        Publisher.sealInPlace(path, storage -> open(storage, Access.SINGLE_THREAD));
    }
}
