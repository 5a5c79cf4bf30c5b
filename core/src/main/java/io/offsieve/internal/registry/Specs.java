package io.offsieve.internal.registry;

import io.offsieve.FilterSpec;
import io.offsieve.SizedSpec;
import io.offsieve.internal.format.Header;
import io.offsieve.internal.format.Request;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets the library's other modules read a spec's request and planned header, which no public method may return. */
public final class Specs {
    // Set while the specs' classes are initialised, and so before any spec exists.
    private static @Nullable Function<FilterSpec<?, ?>, Request> requests;
    private static @Nullable Function<SizedSpec<?, ?>, Header> headers;

    private Specs() {}

    public static void readRequestsWith(Function<FilterSpec<?, ?>, Request> reader) {
        requests = reader;
    }

    public static void readHeadersWith(Function<SizedSpec<?, ?>, Header> reader) {
        headers = reader;
    }

    /** Returns the header of the empty filter that a spec makes. */
    public static Header header(SizedSpec<?, ?> spec) {
        return Objects.requireNonNull(headers).apply(spec);
    }

    public static Request request(FilterSpec<?, ?> spec) {
        return Objects.requireNonNull(requests).apply(spec);
    }
}
