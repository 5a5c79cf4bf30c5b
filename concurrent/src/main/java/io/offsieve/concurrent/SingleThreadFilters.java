package io.offsieve.concurrent;

import io.offsieve.MembershipFilter;
import io.offsieve.SizedSpec;
import io.offsieve.offheap.Storage;

/**
 * The calls of {@link Filters}, for a filter with one writer, which then needs no atomic operations.
 *
 * <p>The first thread to write owns the filter, and any other that tries gets a {@link WrongThreadException}. Any
 * thread or process may read. A file refuses this mode while it has another writer, and other writers while it is
 * in this mode. A buffer or segment cannot tell, so its owner must open no second writer on it.
 */
public final class SingleThreadFilters {
    private SingleThreadFilters() {}

    /** See {@link Filters#create}. */
    public static <F extends MembershipFilter> F create(SizedSpec<?, F> spec, Storage storage) {
        return Opener.SINGLE_THREAD.create(spec, storage);
    }

    /** See {@link Filters#openOrCreate}. */
    public static <F extends MembershipFilter> F openOrCreate(SizedSpec<?, F> spec, Storage storage) {
        return Opener.SINGLE_THREAD.openOrCreate(spec, storage);
    }

    /** See {@link Filters#open(SizedSpec, Storage)}. */
    public static <F extends MembershipFilter> F open(SizedSpec<?, F> spec, Storage storage) {
        return Opener.SINGLE_THREAD.open(spec, storage);
    }

    /** See {@link Filters#open(Class, Storage)}. */
    public static <F extends MembershipFilter> F open(Class<F> type, Storage storage) {
        return Opener.SINGLE_THREAD.open(type, storage);
    }
}
