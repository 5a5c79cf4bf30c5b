package io.offsieve.internal.registry;

import io.offsieve.FilterSpec;
import io.offsieve.internal.format.Request;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets the library's other modules read a spec's request, which no public method may return. */
public final class Specs {
    // Set while FilterSpec is initialised, and so before any spec exists.
    private static @Nullable Function<FilterSpec<?, ?>, Request> requests;

    private Specs() {}

    public static void readRequestsWith(Function<FilterSpec<?, ?>, Request> reader) {
        requests = reader;
    }

    public static Request request(FilterSpec<?, ?> spec) {
        return Objects.requireNonNull(requests).apply(spec);
    }
}
