import org.jspecify.annotations.NullMarked;

/** The API types, the file format and the filter algorithms. */
@NullMarked
module io.offsieve {
    requires transitive com.dynatrace.hash4j;
    requires static transitive org.jspecify;

    exports io.offsieve;
    exports io.offsieve.internal to
            io.offsieve.offheap,
            io.offsieve.concurrent;
    exports io.offsieve.build to
            io.offsieve.concurrent;
}
