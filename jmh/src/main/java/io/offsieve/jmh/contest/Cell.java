package io.offsieve.jmh.contest;

import java.util.Locale;

/**
 * One contestant at one size, rate and key shape: a JVM of its own.
 *
 * @param shape "long", or a key type and length such as "string16", "bytes60", "buffer16" or "segment16"
 */
public record Cell(String contestant, int keys, double rate, String shape, Setting setting) {
    /** What else goes on while a cell is timed. */
    public enum Setting {
        ALONE(""),
        /** One text key beyond Latin-1 is used half way through the warm-up. */
        WIDE(", after a non-Latin-1 key"),
        /** Every kind, layout, storage and key source runs first, to spoil the JIT's profiles. */
        MIXED(", after all kinds"),
        /** One thread per core, each with its share of the keys. */
        THREADS(", all threads"),
        /** Two processes on one file, each with half of the keys. */
        PROCESSES(", 2 processes");

        private final String title;

        Setting(String title) {
            this.title = title;
        }

        public boolean isShared() {
            return this == THREADS || this == PROCESSES;
        }

        public static Setting parse(String name) {
            return valueOf(name.toUpperCase(Locale.ROOT));
        }
    }

    public static Cell parse(String text) {
        String[] parts = text.split("/", -1);
        return new Cell(
                parts[0], Integer.parseInt(parts[1]), Double.parseDouble(parts[2]), parts[3], Setting.parse(parts[4]));
    }

    public String encode() {
        return contestant + "/" + keys + "/" + rate + "/" + shape + "/" + setting;
    }

    public Cell of(String other) {
        return new Cell(other, keys, rate, shape, setting);
    }

    public Cell withKeys(int count) {
        return new Cell(contestant, count, rate, shape, setting);
    }

    public String title() {
        return String.format(Locale.ROOT, "%,d %s keys at %s%s", keys, shape, rate, setting.title);
    }
}
