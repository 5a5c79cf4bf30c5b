package io.offsieve.aeron.internal.node;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Named values, each of which is taken once. One that is left over is a mistake, such as a misspelt name. */
final class Options {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9})(us|ms|s|m|h|d)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "us", ChronoUnit.MICROS,
            "ms", ChronoUnit.MILLIS,
            "s", ChronoUnit.SECONDS,
            "m", ChronoUnit.MINUTES,
            "h", ChronoUnit.HOURS,
            "d", ChronoUnit.DAYS);

    private final Map<String, String> values = new LinkedHashMap<>();

    void put(String name, String value) {
        if (values.put(name, value.strip()) != null) {
            throw new IllegalArgumentException(name + " is given twice");
        }
    }

    List<String> names() {
        return List.copyOf(values.keySet());
    }

    <T> Optional<T> take(String name, Function<String, T> parser) {
        try {
            return Optional.ofNullable(values.remove(name)).map(parser);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
        }
    }

    <T> T require(String name, Function<String, T> parser) {
        return take(name, parser).orElseThrow(() -> new IllegalArgumentException(name + " is missing"));
    }

    void requireNoMore() {
        if (!values.isEmpty()) {
            throw new IllegalArgumentException("there is no setting " + names().getFirst());
        }
    }

    static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is no duration such as 200us, 500ms, 30s, 5m, 1h or 7d");
        }
        return Duration.of(Long.parseLong(parts.group(1)), UNITS.get(parts.group(2)));
    }

    static boolean flag(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw new IllegalArgumentException("'" + text + "' is neither true nor false");
        }
        return text.equals("true");
    }

    static long count(String text) {
        try {
            return new BigDecimal(text.replaceFirst("[kK]$", "e3")
                            .replaceFirst("M$", "e6")
                            .replaceFirst("[GB]$", "e9"))
                    .longValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            throw new IllegalArgumentException("'" + text + "' is no whole number such as 5000, 20k or 30M", e);
        }
    }

    static int smallCount(String text) {
        return Math.clamp(count(text), Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    static double rate(String text) {
        try {
            return new BigDecimal(text.replaceFirst("%$", "e-2")).doubleValue();
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is no rate such as 1e-9 or 0.1%", e);
        }
    }
}
