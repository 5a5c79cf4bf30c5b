package io.offsieve.offheap.internal.memory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The place in a file that an address stands for, as Linux tells it.
 *
 * @param path names no file, or another, if the mapped one has been deleted
 */
public record Mapping(Path path, long inode, long offset) {
    private static final Path MAPS = Path.of("/proc/self/maps");
    private static final Path MAPPED_FILES = Path.of("/proc/self/map_files");

    /** One line of the table, such as "7f00-7f80 rw-s 00001000 fe:00 1234 /data/file". */
    private record Range(long start, long end, boolean shared, long offset, long inode) {
        static Range parse(String line) {
            String[] fields = line.split("[ -]", 3);
            String[] rest = fields[2].split(" ", -1);
            return new Range(
                    Long.parseUnsignedLong(fields[0], 16),
                    Long.parseUnsignedLong(fields[1], 16),
                    rest[0].endsWith("s"),
                    Long.parseUnsignedLong(rest[1], 16),
                    Long.parseUnsignedLong(rest[3]));
        }
    }

    /** Returns nothing for memory whose writes reach no file, and on other systems. */
    public static Optional<Mapping> at(long address) {
        try {
            Optional<Range> found = sharedRangeAround(address);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            Range range = found.get();
            // The link gives the name exactly, which the table does not.
            Path link = MAPPED_FILES.resolve(Long.toHexString(range.start) + "-" + Long.toHexString(range.end));
            return Optional.of(
                    new Mapping(Files.readSymbolicLink(link), range.inode, range.offset + address - range.start));
        } catch (IOException | UncheckedIOException notLinux) {
            return Optional.empty();
        }
    }

    /** Whether the address is known to stand for no file. */
    static boolean isAbsentAt(long address) {
        return Files.isReadable(MAPS) && at(address).isEmpty();
    }

    private static Optional<Range> sharedRangeAround(long address) throws IOException {
        try (Stream<String> lines = Files.lines(MAPS, ISO_8859_1)) {
            return lines.map(Range::parse)
                    .filter(range -> range.end > address)
                    .findFirst()
                    .filter(range -> range.start <= address && range.shared);
        }
    }
}
