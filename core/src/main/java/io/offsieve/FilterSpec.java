package io.offsieve;

import io.offsieve.internal.Notes;
import io.offsieve.internal.Request;
import org.jspecify.annotations.Nullable;

/**
 * An immutable description of a filter, in the terms its user knows.
 *
 * @param <S> the spec's own type
 * @param <F> the filter it describes
 */
@SuppressWarnings("exports") // request() is for the library's own modules
public abstract class FilterSpec<S extends FilterSpec<S, F>, F extends MembershipFilter> {
    private final Request request;
    private final Class<F> type;

    FilterSpec(Request request, Class<F> type) {
        this.request = request;
        this.type = type;
    }

    abstract S with(Request changed);

    /** Returns this spec with another seed. Filters with different seeds err on different keys. The default is 0. */
    public final S withSeed(long seed) {
        return with(request.withSeed(seed));
    }

    /** Returns this spec with another way to turn text into keys. The filter stores it. */
    public final S withRecipe(KeyRecipe recipe) {
        return with(request.withNotes(new Notes(recipe, request.notes().labels())));
    }

    /** Returns this spec with a one-line note for the header, such as a source or a date. */
    public final S withLabel(String name, String value) {
        return with(request.withNotes(request.notes().withLabel(name, value)));
    }

    /** Returns the interface of the filter that this spec makes. */
    public final Class<F> type() {
        return type;
    }

    /** Returns the parameters in the library's own form, which only its modules can read. */
    public final Request request() {
        return request;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof FilterSpec<?, ?> spec && request.equals(spec.request);
    }

    @Override
    public final int hashCode() {
        return request.hashCode();
    }

    @Override
    public final String toString() {
        return request.toString();
    }
}
