package io.offsieve.internal.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.offsieve.BloomFilter;
import io.offsieve.BloomSpec;
import io.offsieve.KeyRecipe;
import io.offsieve.Keys;
import io.offsieve.LearnedFilter;
import io.offsieve.LearnedSpec;
import io.offsieve.MembershipFilter;
import io.offsieve.internal.memory.Access;
import io.offsieve.testing.Checks;
import io.offsieve.testing.Golden;
import io.offsieve.testing.InMemory;
import io.offsieve.testing.MadeUpWords;
import io.offsieve.testing.Subject;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.IDN;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Case folding, tidying and domain names, and the files that were made before those rules. */
class TextRulesTest {
    private static final KeyRecipe LOOSE = KeyRecipe.TEXT.lowerCased().tidied();
    private static final BloomSpec SPEC = BloomSpec.of(10, 1e-9);
    private static final List<String> GOLDEN_KEYS = List.of("ΝΙΚΟΣ-ΠΑΠΑΣ", "Straße.example.", "a.example\u00A0");
    private static final int VERSION_AT = 8;

    @ParameterizedTest
    @CsvSource({
        "ΝΙΚΟΣ-ΠΑΠΑΣ, νικοσ-παπασ",
        "νικος-παπας, νικοσ-παπασ",
        "Straße STRAẞE, strasse strasse",
        "ıIİ, ıii\u0307",
        "ﬁµꭰ, fiμᎠ",
        "'\uFEFF\u2003E\u0301\u00A0b\u202F', é b"
    })
    void looseTextIsFoldedAndTidied(String text, String prepared) {
        assertThat(LOOSE.key(text)).isEqualTo(Keys.utf8(prepared));
    }

    @ParameterizedTest
    @CsvSource({
        "' A.Example. ', a.example",
        "Bücher.example., xn--bcher-kva.example",
        "bu\u0308\u00ADcher。ｅｘａｍｐｌｅ｡, xn--bcher-kva.example",
        "XN--BCHER-KVA.example, xn--bcher-kva.example",
        "faß.de, xn--fa-hia.de",
        "βόλος.com, xn--nxasmm1c.com",
        "ΒΌΛΟΣ.com, xn--nxasmq6b.com",
        "_a..é!, _a..xn--!-9fa"
    })
    void aDomainIsItsAsciiForm(String name, String ascii) {
        assertThat(KeyRecipe.DOMAIN.key(name)).isEqualTo(Keys.utf8(ascii));
    }

    @Test
    void punycodeAgreesWithTheJdk() {
        int[] letters = "az09éñжщλ日本語한ก𠀋".codePoints().toArray();
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 2000; i++) {
            int[] label = random.ints(1 + random.nextInt(12), 0, letters.length)
                    .map(n -> letters[n])
                    .toArray();
            String name = new String(label, 0, label.length) + ".example";
            assertThat(DomainNames.toAscii(name)).isEqualTo(IDN.toASCII(name));
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyKindFindsADomainByItsParentAfterARoundTrip(Subject kind) {
        MembershipFilter written = InMemory.create(kind.spec(10, 1e-6).withRecipe(KeyRecipe.DOMAIN));
        Subject.add(written, KeyRecipe.DOMAIN.key("bücher.example"));
        MembershipFilter filter = InMemory.inPlace(Checks.bytes(written));
        assertThat(List.of("xn--bcher-kva.example", "a.b.XN--bcher-kva.example.", "é。Bücher.example"))
                .allMatch(filter::mightContainDomainOrParent);
        assertThat(List.of("example", "abücher.example", "bücher.example.org", "", "."))
                .noneMatch(filter::mightContainDomainOrParent);
    }

    @Test
    void parentsAreTriedInPlainAndLearnedFiltersToo() {
        BloomFilter plain = InMemory.create(SPEC);
        plain.add("b.example");
        assertThat(plain.mightContainDomainOrParent("a.b.example")).isTrue();
        assertThat(plain.mightContainDomainOrParent("ab.example")).isFalse();
        MembershipFilter learned = MadeUpWords.learn(
                LearnedSpec.of(0.01).withRecipe(KeyRecipe.DOMAIN), 12_000, i -> MadeUpWords.word(i, false));
        assertThat(learned).isInstanceOf(LearnedFilter.class);
        assertThat(IntStream.range(0, 12_000))
                .allMatch(i -> learned.mightContainDomainOrParent("WWW." + MadeUpWords.word(i, true) + "."));
    }

    @Test
    void asciiKeysAllocateNothing() {
        BloomFilter domains = InMemory.create(SPEC.withRecipe(KeyRecipe.DOMAIN));
        BloomFilter loose = InMemory.create(SPEC.withRecipe(LOOSE));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            boolean found = domains.mightContainDomainOrParent("A.b.example.") || loose.mightContain(" Text ");
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            assertThat(found).isFalse();
        }
        assertThat(least).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1, bloom-text-rules", "2, bloom-text-rules", "2, bloom-domain"})
    void eachGoldenFileKeepsItsRulesAndIsWrittenAgainByItsRecipe(int format, String name) throws IOException {
        byte[] golden = Golden.file(format, name);
        KeyRecipe recipe = name.equals("bloom-domain") ? KeyRecipe.DOMAIN : LOOSE;
        BloomFilter opened = InMemory.open(SPEC.withRecipe(recipe), InMemory.holding(golden), Access.READ_ONLY);
        assertThat(GOLDEN_KEYS).allMatch(opened::mightContain);
        assertThat(opened.mightContain("a.example")).isEqualTo(format == 2);
        assertThat(golden[VERSION_AT]).isEqualTo((byte) format);
        BloomFilter again = InMemory.create(SPEC.withRecipe(opened.info().recipe()));
        GOLDEN_KEYS.forEach(again::add);
        assertThat(Checks.bytes(again)).isEqualTo(golden);
    }

    @Test
    void filtersUniteOnlyUnderTheSameRules() throws IOException {
        BloomFilter old = (BloomFilter) InMemory.inPlace(Golden.file(1, "bloom-text-rules"));
        assertThatThrownBy(() -> InMemory.create(SPEC.withRecipe(LOOSE)).union(old))
                .hasMessageContaining("the older one's recipe");
        BloomFilter alike = InMemory.create(SPEC.withRecipe(old.info().recipe()));
        alike.union(old);
        assertThat(GOLDEN_KEYS).allMatch(alike::mightContain);
    }

    @Test
    void tidiedNumbersStayInFormat1() {
        KeyRecipe numbers = KeyRecipe.of(KeyRecipe.Form.NUMBER).tidied();
        assertThat(numbers.key("42\u00A0")).isEqualTo(42);
        assertThat(Checks.bytes(InMemory.create(SPEC.withRecipe(numbers)))[VERSION_AT])
                .isOne();
    }
}
