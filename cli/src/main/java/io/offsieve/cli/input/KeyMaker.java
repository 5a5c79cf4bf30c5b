package io.offsieve.cli.input;

import io.offsieve.KeyRecipe;
import io.offsieve.cli.input.format.Lines;
import org.jspecify.annotations.Nullable;

/** Turns a key's text into the key, by the filter's recipe and with the checks that only a whole list allows. */
final class KeyMaker {
    private final Keying keying;
    private final KeyRecipe recipe;
    private final boolean secret;
    /** Set if the recipe changes text before it hashes it, although the list holds digests of the text as typed. */
    private final @Nullable KeyRecipe asTyped;

    private int digestDigits;

    /** Takes the keying, and whether keys must be kept out of messages. */
    KeyMaker(Keying keying, boolean secret) {
        this.keying = keying;
        this.recipe = keying.recipe();
        this.secret = secret || keying.isHashed() || keying.readsDigests();
        this.asTyped =
                keying.isHashed() && keying.queries() && recipe.changesText() ? KeyRecipe.of(recipe.form()) : null;
    }

    Keying keying() {
        return keying;
    }

    boolean isSecret() {
        return secret;
    }

    void addTo(Batch batch, byte[] text, int start, int end, Lines row) {
        try {
            long key = keying.queries()
                    ? recipe.key(text, start, end - start)
                    : recipe.listedKey(text, start, end - start);
            if (recipe.form() == KeyRecipe.Form.HEX) {
                requireUsualDigits(text, start, end);
            }
            batch.add(key, text, start, end, row);
            if (asTyped != null) {
                batch.add(asTyped.key(text, start, end - start), text, start, end, row);
            }
        } catch (IllegalArgumentException e) {
            String problem = String.valueOf(e.getMessage());
            throw row.bad(secret ? problem.replaceFirst("(?s)^'.*'", "it") : problem);
        }
    }

    /** A digest that was cut short can have another algorithm's length, so each is compared with the first. */
    private void requireUsualDigits(byte[] text, int start, int end) {
        int digits = 0;
        for (int at = start; at < end && text[at] != ':'; at++) {
            digits += text[at] > ' ' ? 1 : 0;
        }
        digestDigits = digestDigits == 0 ? digits : digestDigits;
        if (digits != digestDigits) {
            throw new IllegalArgumentException(
                    "it has " + digits + " hex digits, and the first digest had " + digestDigits);
        }
    }
}
