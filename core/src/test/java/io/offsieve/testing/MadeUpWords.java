package io.offsieve.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.LearnedSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.kind.learned.TrainingSet;
import io.offsieve.internal.registry.Specs;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Words whose letters lean to one end of the alphabet or the other, so that a model can tell them apart. */
public final class MadeUpWords {
    private MadeUpWords() {}

    public static String word(int number, boolean leansLow) {
        SplittableRandom random = new SplittableRandom(2L * number + (leansLow ? 1 : 0));
        StringBuilder word = new StringBuilder();
        for (int i = 0; i < 12; i++) {
            int letter = random.ints(2, 0, 26).min().orElseThrow();
            word.append((char) (leansLow ? 'a' + letter : 'z' - letter));
        }
        return word.toString();
    }

    /** Builds a filter whose members are the first words that lean low. */
    public static MembershipFilter learn(LearnedSpec spec, int members, IntFunction<String> nonMember) {
        try (TrainingSet set =
                new TrainingSet(Specs.request(spec), spec.worstCaseRate(), spec.memoryBudget(), InMemory.SCRATCH)) {
            IntStream.range(0, members).forEach(i -> add(set, true, word(i, true)));
            IntStream.range(0, members).forEach(i -> add(set, false, nonMember.apply(i)));
            return InMemory.create(set.build());
        }
    }

    private static void add(TrainingSet set, boolean member, String word) {
        byte[] utf8 = word.getBytes(UTF_8);
        set.add(member, utf8, 0, utf8.length);
    }
}
