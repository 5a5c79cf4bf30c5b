package io.offsieve.cli;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes maps, lists, numbers and booleans as JSON, and all else as its text. */
final class Json {
    private Json() {}

    static String of(Object value) {
        return switch (value) {
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(field -> of(field.getKey()) + ": " + of(field.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"));
            case List<?> list -> list.stream().map(Json::of).collect(Collectors.joining(", ", "[", "]"));
            case Number _, Boolean _ -> value.toString();
            default ->
                value.toString().codePoints().mapToObj(Json::escaped).collect(Collectors.joining("", "\"", "\""));
        };
    }

    private static String escaped(int character) {
        if (character < ' ') {
            return String.format("\\u%04x", character);
        }
        return (character == '"' || character == '\\' ? "\\" : "") + Character.toString(character);
    }
}
