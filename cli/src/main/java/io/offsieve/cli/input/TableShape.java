package io.offsieve.cli.input;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the keys lie in a delimited file, worked out from its first lines.
 *
 * @param column from 0
 * @param skippedLines the title and header
 * @param headerCells the header's width, or 0 without one
 */
record TableShape(char separator, int column, int skippedLines, int headerCells) {
    /** Stands in for the separator of a file with one column, whose cells may hold any other. */
    static final char NO_SEPARATOR = '\u001F';

    private static final String SEPARATORS = "\t;,|";

    CsvReader.CsvReaderBuilder reader() {
        return reader(separator);
    }

    private static CsvReader.CsvReaderBuilder reader(char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .skipEmptyLines(false)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(true)
                .maxBufferSize(Batch.MAX_LINE);
    }

    static boolean isNumber(String column) {
        return column.matches("[1-9]\\d{0,5}");
    }

    /** Takes the first line with a cell of this name for the header, unless a wider one follows; else null. */
    static @Nullable TableShape named(String name, List<String> lines, @Nullable Character given) {
        TableShape alone = null;
        for (int line = 0; line < lines.size(); line++) {
            for (char separator : (given == null ? SEPARATORS + NO_SEPARATOR : given.toString()).toCharArray()) {
                List<String> cells = cells(lines.get(line), separator);
                int[] matches = IntStream.range(0, cells.size())
                        .filter(i -> cells.get(i).strip().equalsIgnoreCase(name.strip()))
                        .toArray();
                if (matches.length > 1) {
                    throw new BadLine(line + 1L, "several columns are named '" + name + "'; give --column a number");
                }
                if (matches.length == 1 && cells.size() > 1) {
                    return new TableShape(separator, matches[0], line + 1, cells.size());
                }
                if (matches.length == 1 && alone == null) {
                    alone = new TableShape(given == null ? NO_SEPARATOR : given, 0, line + 1, 1);
                }
            }
        }
        return alone;
    }

    static TableShape numbered(int number, List<String> lines, @Nullable Character given, boolean header) {
        int firstRow = IntStream.range(0, lines.size())
                .filter(line -> !lines.get(line).isBlank())
                .findFirst()
                .orElse(0);
        return new TableShape(given == null ? separatorOf(lines) : given, number - 1, header ? firstRow + 1 : 0, 0);
    }

    /** The separator that splits the most lines, or {@link #NO_SEPARATOR} if none splits any. */
    static char separatorOf(List<String> lines) {
        char best = NO_SEPARATOR;
        long most = 0;
        boolean tied = false;
        for (int i = 0; i < SEPARATORS.length(); i++) {
            char separator = SEPARATORS.charAt(i);
            long split = lines.stream()
                    .filter(line -> cells(line, separator).size() > 1)
                    .count();
            tied = split == most ? split > 0 : tied && split < most;
            if (split > most) {
                best = separator;
                most = split;
            }
        }
        if (tied) {
            throw new IllegalArgumentException(
                    "more than one separator fits; name it with --separator, or pass --lines for whole lines");
        }
        return best;
    }

    private static List<String> cells(String line, char separator) {
        try {
            return reader(separator).ofCsvRecord(line).stream()
                    .findFirst()
                    .map(CsvRecord::getFields)
                    .orElse(List.of());
        } catch (CsvParseException partOfALongerRow) {
            return List.of();
        }
    }
}
