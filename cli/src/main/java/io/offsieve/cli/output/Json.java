package io.offsieve.cli.output;

import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.core.util.Separators.Spacing;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.Map;

/** Writes the reports of {@code --json}. It is a class of its own, so that other runs do not load the library. */
public final class Json {
    private Json() {}

    /** Returns the fields on one line. Values are text, numbers, booleans, or lists and maps of those. */
    public static String of(Map<String, Object> fields) throws IOException {
        Separators spaced = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Spacing.AFTER)
                .withObjectEntrySpacing(Spacing.AFTER)
                .withArrayValueSpacing(Spacing.AFTER)
                .withObjectEmptySeparator("");
        return JSON.std
                .with(new DefaultPrettyPrinter(spaced).withObjectIndenter(null).withArrayIndenter(null))
                .asString(fields);
    }
}
