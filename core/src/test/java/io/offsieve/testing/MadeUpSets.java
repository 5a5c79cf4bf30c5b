package io.offsieve.testing;

import io.offsieve.Keys;
import io.offsieve.SetIndex;
import io.offsieve.SetIndexSpec;
import io.offsieve.internal.kind.sets.SetCollector;
import io.offsieve.internal.registry.Specs;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Builds set indexes in plain memory. */
public final class MadeUpSets {
    public static final int GOLDEN_KEYS = 300;

    private static final int GOLDEN_SETS = 40;

    private MadeUpSets() {}

    /** Names the sets "set-0" and so on, and lets the caller add their members. */
    public static SetIndex build(SetIndexSpec spec, int sets, Consumer<SetCollector> members) {
        try (SetCollector collector = new SetCollector(Specs.request(spec), spec.memoryBudget(), InMemory.SCRATCH)) {
            IntStream.range(0, sets).forEach(set -> collector.addSet("set-" + set));
            members.accept(collector);
            return (SetIndex) InMemory.create(collector.build());
        }
    }

    /** Returns the sets of the text "key-" + key in a golden file. */
    public static IntStream goldenSetsOf(String file, int key) {
        return file.equals("sets-flat")
                ? IntStream.of(key % GOLDEN_SETS)
                : IntStream.range(0, GOLDEN_SETS).filter(set -> key % (set + 1) == 0);
    }

    public static SetIndex golden(String file) {
        return build(SetIndexSpec.of(0.001), GOLDEN_SETS, sets -> {
            for (int key = 0; key < GOLDEN_KEYS; key++) {
                long digest = Keys.utf8("key-" + key);
                goldenSetsOf(file, key).forEach(set -> sets.add(digest, set));
            }
        });
    }
}
