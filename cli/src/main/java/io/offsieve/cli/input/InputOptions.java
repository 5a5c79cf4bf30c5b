package io.offsieve.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** How the input files are laid out. */
public final class InputOptions {

    @Option(
            names = "--column",
            paramLabel = "NAME|N",
            description = "Take keys from this column of a CSV or TSV file: by its header, or counted from 1.")
    public String column = "";

    @Option(
            names = "--separator",
            paramLabel = "CHAR",
            converter = Separator.class,
            description = "The column separator, or 'tab'. The default is the one that fits the first rows.")
    @Nullable
    Character separator;

    @Option(names = "--header", description = "With a numbered column: the first row is a header.")
    boolean header;

    @Option(
            names = "--lines",
            description = "Take whole lines, even of a .csv file or for a filter built from a column.")
    boolean wholeLines;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The input's encoding, unless it has a byte-order mark. The default is UTF-8.")
    Charset encoding = UTF_8;

    static final class Separator implements CommandLine.ITypeConverter<Character> {
        @Override
        public Character convert(String text) {
            if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
                return '\t';
            }
            if (text.length() != 1) {
                throw new CommandLine.TypeConversionException("'" + text + "' is not one character");
            }
            return text.charAt(0);
        }
    }
}
