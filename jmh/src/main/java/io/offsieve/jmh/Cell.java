package io.offsieve.jmh;

import java.util.Locale;

/**
 * One contestant at one size, rate and key shape: a JVM of its own.
 *
 * @param shape "long", or a key type and length such as "string16", "bytes60", "buffer16" or "segment16"
 * @param mixed whether every kind, layout, storage and key source runs first, to spoil the JIT's profiles
 */
record Cell(String contestant, int keys, double rate, String shape, int threads, boolean mixed) {
    static Cell parse(String text) {
        String[] parts = text.split("/", -1);
        return new Cell(
                parts[0],
                Integer.parseInt(parts[1]),
                Double.parseDouble(parts[2]),
                parts[3],
                Integer.parseInt(parts[4]),
                Boolean.parseBoolean(parts[5]));
    }

    String encode() {
        return contestant + "/" + keys + "/" + rate + "/" + shape + "/" + threads + "/" + mixed;
    }

    Cell of(String other) {
        return new Cell(other, keys, rate, shape, threads, mixed);
    }

    Cell withKeys(int count) {
        return new Cell(contestant, count, rate, shape, threads, mixed);
    }

    String title() {
        return String.format(Locale.ROOT, "%,d %s keys at %s", keys, shape, rate)
                + (threads > 1 ? ", " + threads + " threads" : "")
                + (mixed ? ", after all kinds" : "");
    }
}
