package io.offsieve.cli.option;

import java.util.Locale;

/** The other libraries whose files can be imported and exported. */
public enum ForeignFormat {
    GUAVA;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
