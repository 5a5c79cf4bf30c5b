package io.offsieve.cli.option;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads counts, sizes, rates and durations as people type them. */
public final class Amounts {
    private static final Pattern AMOUNT =
            Pattern.compile("([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d{1,3})?) ?([a-z%]*)");
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}(,\\d{3})+");

    private Amounts() {}

    public static final class Count implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return whole(
                    text,
                    "a count such as 250000, 100M or 1e8",
                    Map.of("", 1e0, "k", 1e3, "m", 1e6, "g", 1e9, "b", 1e9, "t", 1e12));
        }
    }

    public static final class Bytes implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            Map<String, Double> units = new HashMap<>(Map.of("", 1.0, "b", 1.0));
            for (int i = 1; i <= 4; i++) {
                String prefix = "kmgt".substring(i - 1, i);
                units.putAll(Map.of(
                        prefix, Math.pow(1000, i), prefix + "b", Math.pow(1000, i), prefix + "ib", Math.pow(1024, i)));
            }
            return whole(text, "a size such as 500MB or 2GiB", units);
        }
    }

    public static final class Rate implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            return amount(text, "a rate such as 0.01, 1% or 1e-6", Map.of("", 1.0, "%", 0.01))
                    .doubleValue();
        }
    }

    public static final class Window implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            long millis = whole(
                    text,
                    "a duration such as 500ms, 30s, 5m, 2h or 7d",
                    Map.of("ms", 1e0, "s", 1e3, "m", 6e4, "min", 6e4, "h", 36e5, "d", 864e5));
            return Duration.ofMillis(millis);
        }
    }

    private static long whole(String text, String wanted, Map<String, Double> units) {
        try {
            return amount(text, wanted, units).longValueExact();
        } catch (ArithmeticException e) {
            throw new TypeConversionException("'" + text + "' is fractional or too large; give " + wanted);
        }
    }

    // Decimal arithmetic makes 0.1% exactly the same double as 0.001, so either spelling reopens a file.
    private static BigDecimal amount(String text, String wanted, Map<String, Double> units) {
        String plain = text.strip().toLowerCase(Locale.ROOT).replace("_", "");
        Matcher amount = AMOUNT.matcher(GROUPED.matcher(plain).matches() ? plain.replace(",", "") : plain);
        Double unit = amount.matches() ? units.get(amount.group(2)) : null;
        if (unit == null) {
            throw new TypeConversionException("'" + text + "' is not " + wanted);
        }
        return new BigDecimal(amount.group(1)).multiply(BigDecimal.valueOf(unit));
    }
}
