package io.offsieve.cli.input.format;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A sort of row that would make a useless key if it were taken whole, and the option that reads it properly. */
public enum Lookalike {
    HOSTS(
            "[ \t]*(?:(?:0\\.0\\.0\\.0|127\\.0\\.0\\.1|::1?|0)[ \t]+localhost"
                    + "|(?:\\d{1,3}(?:\\.\\d{1,3}){3}|[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*|0)"
                    + "[ \t]+[-\\w\\P{ASCII}]+\\.[-.\\w\\P{ASCII}]*[a-z][-.\\w\\P{ASCII}]*)"
                    + "[-.\\w\\P{ASCII} \t]*(?:#.*)?",
            "a hosts file; pass --format hosts, or --lines"),
    ADBLOCK(
            "\\[(?:Adblock|uBlock|AdGuard)[^\\]]*]\\s*|(?:@@)?\\|\\|[-\\w*]+\\.[-.\\w*]+[/^$].*",
            "an Adblock list; pass --format adblock, or --lines"),
    /** It applies where keys are text. */
    DIGESTS(
            "[0-9a-f]{32,128}:\\d+\\s*",
            "HASH:count; make the filter with --hash sha1, --hash sha256 or --hex, or --lines"),
    /** It applies where keys are text that is yet to be hashed. */
    HASHED_QUERIES("[0-9a-f]{40,64}:\\d+\\s*", "HASH:count; pass --digests, or --lines"),
    /** A server's error page in HTML, or an object store's in XML. */
    WEB_PAGE(
            "(?s)\\s*(?:<\\?xml[^>]*>\\s*)?(?:<(?:!doctype\\s+html|html|head)(?:[\\s>].*)?|<Error><Code>.*)",
            "a web page, such as a failed download leaves; fetch the list again, or pass --format lines");

    /** Longer rows are of none of these sorts, and would make the patterns slow. */
    private static final int MAX_CHARS = 400;

    private final Pattern row;
    private final String advice;

    Lookalike(String row, String advice) {
        this.row = Pattern.compile(row, Pattern.CASE_INSENSITIVE);
        this.advice = advice;
    }

    /** Returns what to tell the user if the row is of one of these sorts. */
    static Optional<String> advice(List<Lookalike> sorts, String row) {
        String opening = row.substring(0, Math.min(row.length(), MAX_CHARS));
        for (Lookalike sort : sorts) {
            if (sort.row.matcher(opening).matches()) {
                return Optional.of("it looks like " + sort.advice + " for whole lines");
            }
        }
        return Optional.empty();
    }
}
