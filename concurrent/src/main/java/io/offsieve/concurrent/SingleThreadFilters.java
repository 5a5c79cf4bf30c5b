package io.offsieve.concurrent;

import io.offsieve.FilterFileException;
import io.offsieve.MembershipFilter;
import io.offsieve.SizedSpec;
import io.offsieve.offheap.Storage;

/**
 * The calls of {@link Filters}, for a filter with one writer, which then needs no atomic operations.
 *
 * <p>The first thread to write owns the filter, and any other that tries gets a {@link WrongThreadException}. Any
 * thread or process may read. A file refuses this mode while it has another writer, and other writers while it is
 * in this mode. A buffer or segment cannot tell, so its owner must open no second writer on it.
 *
 * {@snippet :
 * try (BloomFilter seen = SingleThreadFilters.create(BloomSpec.of(1_000, 0.01), OffHeap.memory())) {
 *     seen.add(42);
 *     assert seen.mightContain(42);
 * }
 * }
 */
public final class SingleThreadFilters {
    private SingleThreadFilters() {}

    /**
     * Makes an empty filter for one writer; see {@link Filters#create}.
     *
     * @param <F> the filter's interface
     * @param spec describes the filter
     * @param storage where the filter lives
     * @return the filter, which the caller closes
     * @throws FilterFileException if the storage is not empty or cannot be written
     */
    public static <F extends MembershipFilter> F create(SizedSpec<?, F> spec, Storage storage) {
        return Opener.SINGLE_THREAD.create(spec, storage);
    }

    /**
     * Opens a filter for one writer, making it first if there is none; see {@link Filters#openOrCreate}.
     *
     * @param <F> the filter's interface
     * @param spec describes the filter
     * @param storage where the filter lives
     * @return the filter, which the caller closes
     * @throws FilterFileException if the storage cannot be written, or holds something that is not a usable filter
     * @throws IllegalArgumentException if the stored filter differs from the spec
     */
    public static <F extends MembershipFilter> F openOrCreate(SizedSpec<?, F> spec, Storage storage) {
        return Opener.SINGLE_THREAD.openOrCreate(spec, storage);
    }

    /**
     * Opens a filter for one writer, if it is what the spec describes; see {@link Filters#open(SizedSpec, Storage)}.
     *
     * @param <F> the filter's interface
     * @param spec describes the filter
     * @param storage where the filter lives
     * @return the filter, which the caller closes
     * @throws FilterFileException if the storage holds no filter that can be opened in this way
     * @throws IllegalArgumentException if the stored filter differs from the spec
     */
    public static <F extends MembershipFilter> F open(SizedSpec<?, F> spec, Storage storage) {
        return Opener.SINGLE_THREAD.open(spec, storage);
    }

    /**
     * Opens a filter for one writer, if it is of a type; see {@link Filters#open(Class, Storage)}.
     *
     * @param <F> the filter's interface
     * @param type the interface that the filter must have
     * @param storage where the filter lives
     * @return the filter, which the caller closes
     * @throws FilterFileException if the storage holds no filter that can be opened in this way
     * @throws IllegalArgumentException if the stored filter is not of that type
     */
    public static <F extends MembershipFilter> F open(Class<F> type, Storage storage) {
        return Opener.SINGLE_THREAD.open(type, storage);
    }
}
