import org.jspecify.annotations.NullMarked;

/** The front door: creates, opens, builds and reloads filters. */
@NullMarked
module io.offsieve.concurrent {
    requires transitive io.offsieve.offheap;

    exports io.offsieve.concurrent;
}
