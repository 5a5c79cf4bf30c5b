package io.offsieve.jmh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Draws the README's chart from the first two tables in a page of {@link Bench}'s output. */
public final class Chart {
    private static final List<String> COLUMNS = List.of("add", "query", "batch query");
    private static final List<String> COLOURS = List.of("#d08a2e", "#4a7fb5", "#24425f");
    private static final int PANEL_WIDTH = 420;
    private static final int BAR_START = 105;
    private static final int PIXELS_PER_TIME = 14;

    private Chart() {}

    /** Takes the page, and the SVG file to write. */
    public static void main(String[] args) throws IOException {
        List<String> tables = Pattern.compile("(?m)^\\| [^|]+ \\| bits/key .*\n(\\|.*\n)+")
                .matcher(Files.readString(Path.of(args[0])))
                .results()
                .limit(2)
                .map(MatchResult::group)
                .toList();
        StringBuilder svg = new StringBuilder(
                "<svg xmlns='http://www.w3.org/2000/svg' width='840' height='345' font-family='sans-serif' font-size='12'>\n<rect width='840' height='345' fill='white'/>\n");
        text(
                svg,
                10,
                20,
                "Throughput of the thread-safe Bloom filter, as a multiple of each peer's. Of the peers, only Guava is fully thread-safe.");
        for (int i = 0; i < COLUMNS.size(); i++) {
            bar(svg, 10 + 100 * i, 326, 11, i, COLUMNS.get(i));
        }
        for (int panel = 0; panel < tables.size(); panel++) {
            panel(
                    svg,
                    10 + panel * PANEL_WIDTH,
                    tables.get(panel)
                            .lines()
                            .map(line -> List.of(line.substring(2).split(" \\| ?", -1)))
                            .toList());
        }
        Files.writeString(Path.of(args[1]), svg.append("</svg>\n"));
    }

    private static void panel(StringBuilder svg, int left, List<List<String>> rows) {
        text(svg, left, 50, rows.getFirst().getFirst());
        int y = 62;
        for (List<String> row : rows.subList(2, rows.size())) {
            if (row.getFirst().startsWith("Offsieve") || row.getFirst().startsWith("bare")) {
                continue;
            }
            text(svg, left, y + 23, row.getFirst());
            for (int i = 0; i < COLUMNS.size(); i++, y += 13) {
                double ratio = Double.parseDouble(
                        row.get(rows.getFirst().indexOf(COLUMNS.get(i))).replaceAll(".*\\((.*)x\\)", "$1"));
                bar(
                        svg,
                        left + BAR_START,
                        y,
                        (int) Math.round(ratio * PIXELS_PER_TIME),
                        i,
                        String.format(Locale.ROOT, "%.1fx", ratio));
            }
            y += 12;
        }
    }

    private static void bar(StringBuilder svg, int x, int y, int width, int series, String label) {
        svg.append("<rect x='" + x + "' y='" + y + "' width='" + width + "' height='11' fill='" + COLOURS.get(series)
                + "'/>\n");
        text(svg, x + width + 4, y + 10, label);
    }

    private static void text(StringBuilder svg, int x, int y, String text) {
        svg.append("<text x='" + x + "' y='" + y + "'>" + text + "</text>\n");
    }
}
