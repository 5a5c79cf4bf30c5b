package io.offsieve.cli.sets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.FilterInfo;
import io.offsieve.FilterKind;
import io.offsieve.SetIndex;
import io.offsieve.cli.command.LookUpCommand;
import io.offsieve.cli.input.Batch;
import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;

@Command(
        description =
                "Print each key that may be in a set of an index, then the names of those sets, separated by tabs.",
        footer = {
            "  offsieve which segments.osv users.txt",
            "  echo www.ads.example | offsieve which lists.osv --parents"
        })
public final class WhichCommand extends LookUpCommand {
    /** A dot, in any of the forms that domain names allow, that has a parent behind it. */
    private static final Pattern BEFORE_PARENT = Pattern.compile("[.。．｡](?=[^.。．｡\\s])");

    private final BitSet sets = new BitSet();
    private final BitSet moreSets = new BitSet();
    private boolean foundAny;

    @Override
    public Integer call() {
        lookUp(keys().printingRows(true), this::requireIndex, (filter, batch) -> {
            byte[] lines = filter.read(SetIndex.class, batch, this::answer).getBytes(UTF_8);
            foundAny |= lines.length > 0;
            terminal().write(lines, lines.length);
        });
        return foundAny ? 0 : 1;
    }

    private void requireIndex(FilterInfo info) {
        if (info.kind() != FilterKind.SETS) {
            throw new IllegalArgumentException(file + " is a " + info.kind() + " filter, not a set index; use"
                    + " 'offsieve query', or build an index with 'offsieve index'");
        }
    }

    private String answer(SetIndex index, Batch batch) {
        String[] texts = batch.texts();
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < texts.length; i++) {
            if (needsText()) {
                index.setsOf(texts[i], sets);
            } else {
                index.setsOf(batch.keys()[i], sets);
            }
            if (batch.sharesTextWithNext(i)) {
                index.setsOf(batch.keys()[++i], moreSets);
                sets.or(moreSets);
            }
            if (parents) {
                addSetsOfParents(index, texts[i]);
            }
            if (!sets.isEmpty()) {
                // A tab or a line break in a key would pass for the start of a name or of another key.
                lines.append(texts[i].replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r"));
                sets.stream()
                        .forEach(set -> lines.append('\t').append(index.names().get(set)));
                lines.append('\n');
            }
        }
        return lines.toString();
    }

    private void addSetsOfParents(SetIndex index, String name) {
        for (Matcher dot = BEFORE_PARENT.matcher(name); dot.find(); ) {
            index.setsOf(name.substring(dot.end()), moreSets);
            sets.or(moreSets);
        }
    }
}
