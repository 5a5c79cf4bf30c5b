package io.offsieve.cli.input.format;

import java.text.Normalizer;

/** Gives the text that a tidying {@link io.offsieve.KeyRecipe} hashes, for names and messages. */
public final class Tidy {
    private Tidy() {}

    public static String text(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isPadding(text.charAt(start))) {
            start++;
        }
        while (start < end && isPadding(text.charAt(end - 1))) {
            end--;
        }
        String spaced = text.substring(start, end)
                .replace('\u00A0', ' ')
                .replace('\u2007', ' ')
                .replace('\u202F', ' ');
        return Normalizer.normalize(spaced, Normalizer.Form.NFC);
    }

    /** Returns whether a character is white space or invisible, so that it is dropped from either end. */
    public static boolean isPadding(char character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || "\u0085\u200B\u2060\uFEFF".indexOf(character) >= 0;
    }
}
