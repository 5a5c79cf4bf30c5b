package io.offsieve.jmh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Draws the README's chart from the table whose header starts with {@value #HEADER}. Its columns are a label, a peer, and
 * the ratios at a small and a large size, whose headers become the legend. A ratio is the number that its cell starts with.
 */
public final class Chart {
    private static final String HEADER = "| Times the peer's speed |";
    private static final List<String> PEERS = List.of("Guava", "FastFilter", "DataSketches");
    private static final List<String> COLOURS = List.of("#4a7fb5", "#d08a2e");
    private static final Pattern RATIO = Pattern.compile("\\d+(\\.\\d+)?");
    private static final int FIRST_RATIO = 2;
    private static final int WIDTH = 840;
    private static final int TOP = 62;
    private static final int BAR_START = 330;
    private static final int LONGEST_BAR = 450;
    private static final int BAR_PITCH = 13;
    private static final int ROW_PITCH = 34;

    private Chart() {}

    /** Takes the page, and the SVG file to write. */
    public static void main(String[] args) throws IOException {
        List<List<String>> table = Files.readAllLines(Path.of(args[0])).stream()
                .dropWhile(line -> !line.startsWith(HEADER))
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> List.of(line.substring(1).strip().split(" *\\| *", -1)))
                .toList();
        List<List<String>> rows =
                table.stream().filter(row -> PEERS.contains(row.get(1))).toList();
        if (rows.isEmpty()) {
            throw new IllegalArgumentException(
                    args[0] + " needs a table that starts " + HEADER + ", with a peer of " + PEERS);
        }
        Files.writeString(Path.of(args[1]), draw(table.getFirst(), rows));
    }

    private static String draw(List<String> header, List<List<String>> rows) {
        int bottom = TOP + rows.size() * ROW_PITCH;
        String size = "width='" + WIDTH + "' height='" + (bottom + 10) + "'";
        StringBuilder svg = new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg' " + size
                + " font-family='sans-serif' font-size='12'>\n<rect " + size + " fill='white'/>\n");
        text(
                svg,
                10,
                20,
                "Throughput of the thread-safe filters, as a multiple of a peer's. Of these peers, only Guava is thread-safe.");
        double pixelsPerTime = LONGEST_BAR
                / rows.stream()
                        .mapToDouble(row -> Math.max(ratio(row, 0), ratio(row, 1)))
                        .reduce(1, Math::max);
        long parity = BAR_START + Math.round(pixelsPerTime);
        svg.append("<path d='M" + parity + " " + (TOP - 6) + "V" + bottom + "' stroke='#bbb'/>\n");
        for (int series = 0; series < COLOURS.size(); series++) {
            bar(svg, BAR_START + 200 * series, 34, 11, series, header.get(FIRST_RATIO + series));
        }
        int y = TOP;
        for (List<String> row : rows) {
            text(svg, 10, y + 16, row.getFirst() + ", against " + row.get(1));
            for (int series = 0; series < COLOURS.size(); series++) {
                double ratio = ratio(row, series);
                if (ratio > 0) {
                    bar(
                            svg,
                            BAR_START,
                            y + series * BAR_PITCH,
                            (int) Math.round(ratio * pixelsPerTime),
                            series,
                            String.format(Locale.ROOT, "%.1fx", ratio));
                }
            }
            y += ROW_PITCH;
        }
        return svg.append("</svg>\n").toString();
    }

    /** Returns 0 for a cell without a number. */
    private static double ratio(List<String> row, int series) {
        Matcher number = RATIO.matcher(row.get(FIRST_RATIO + series).replace("*", ""));
        return number.lookingAt() ? Double.parseDouble(number.group()) : 0;
    }

    private static void bar(StringBuilder svg, int x, int y, int width, int series, String label) {
        svg.append("<rect x='" + x + "' y='" + y + "' width='" + width + "' height='11' fill='" + COLOURS.get(series)
                + "'/>\n");
        text(svg, x + width + 4, y + 10, label);
    }

    private static void text(StringBuilder svg, int x, int y, String text) {
        svg.append("<text x='" + x + "' y='" + y + "'>"
                + text.replace("`", "").replace("&", "&amp;").replace("<", "&lt;") + "</text>\n");
    }
}
