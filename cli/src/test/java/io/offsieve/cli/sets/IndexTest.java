package io.offsieve.cli.sets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.KeyRecipe;
import io.offsieve.SetIndexSpec;
import io.offsieve.cli.Tool;
import io.offsieve.concurrent.Filters;
import io.offsieve.concurrent.SetIndexBuilder;
import io.offsieve.offheap.OffHeap;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands index and which, and what info and plan say of a set index. */
class IndexTest {
    private Tool tool;

    @BeforeEach
    void writeInputs(@TempDir Path directory) throws IOException {
        tool = new Tool(directory);
        tool.write("ads.txt", "ads.example\nBoth.example\nads.example\n");
        tool.write("empty", "");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(directory.resolve("bad.v2.txt.gz")))) {
            out.write("both.example\nwww.ads.example\n".getBytes(UTF_8));
        }
        tool.write("rows.csv", "segment,age,user\nrunners,30,ann\n\"cooks, keen\",30,ann\nrunners,41,bob\n");
    }

    @Test
    void eachListIsASetNamedByItsFile() {
        Tool.Result built = tool.run("index @i @ads.txt @empty @bad.v2.txt.gz --fpp 1e-9 --domains --label day=1");
        assertThat(built.err()).contains("3 sets, 3 distinct keys, 4 memberships");
        assertThat(tool.run("which @i", "BOTH.example\nother.example\nwww.ads.example\n")
                        .succeeded())
                .isEqualTo("BOTH.example\tads\tbad.v2\nwww.ads.example\tbad.v2\n");
        assertThat(tool.run("which @i --parents", "a.www.ads.example.\n").succeeded())
                .isEqualTo("a.www.ads.example.\tads\tbad.v2\n");
        assertThat(tool.run("which @i", "other.example\n").status()).isOne();
        assertThat(tool.run("query @i --count @ads.txt").succeeded()).isEqualTo("3\n");
        assertThat(tool.run("info @i --json").succeeded().replaceAll("\\s", ""))
                .contains("\"sets\":{\"ads\":2,\"empty\":0,\"bad.v2\":2}", "\"memberships\":4", "\"day\":\"1\"");
    }

    @ParameterizedTest
    @CsvSource({
        "--column user --set-column SEGMENT",
        "--column user --set-column 1",
        "--column 3 --header --set-column segment"
    })
    void aTableNamesEachKeysSet(String options) {
        tool.run("index @i @rows.csv --fpp 1e-9 " + options).succeeded();
        assertThat(tool.run("which @i", "bob\ncy\nann\n").succeeded())
                .isEqualTo("bob\trunners\nann\trunners\tcooks, keen\n");
    }

    @Test
    void setsStayWithTheirKeysAcrossBatchesAndBadLines() {
        String rows = IntStream.range(0, 20_000)
                .mapToObj(i -> (i % 11 == 0 ? "x" : "") + i + "\t" + (i % 13 == 0 ? "" : "s" + i % 7) + "\n")
                .collect(Collectors.joining());
        tool.run("index @i --fpp 1e-12 --numbers --column 1 --set-column 2 --skip-bad-lines", rows)
                .succeeded();
        String keys = IntStream.range(0, 20_000).mapToObj(i -> i + "\n").collect(Collectors.joining());
        assertThat(tool.run("which @i", keys).succeeded().lines())
                .containsExactlyElementsOf(
                        rows.lines().filter(row -> row.matches("\\d+\ts\\d")).toList());
    }

    @Test
    void namesThatLookAlikeAreOneSet() {
        String rows = "user,set\nann,café bar\nbob,cafe\u0301 bar\ncy,café\u00A0bar\u00A0\n";
        tool.run("index @i --fpp 1e-9 --column user --set-column set", rows).succeeded();
        assertThat(tool.run("which @i", "ann\nbob\ncy\n").succeeded())
                .isEqualTo("ann\tcafé bar\nbob\tcafé bar\ncy\tcafé bar\n");
    }

    @Test
    void aNameThatNoSetMayHaveIsABadLine() {
        for (String name : List.of("\u00A0", "é".repeat(501), "a\u0001b")) {
            String rows = "user,set\nann," + name + "\nbob," + "é".repeat(500) + "\n";
            String index = "index @i --fpp 1e-9 --column user --set-column set --replace";
            tool.run(index, rows).assertFails("line 2", "set");
            assertThat(tool.run(index + " --skip-bad-lines", rows).err()).contains("1 set,", "1 bad line");
        }
    }

    @Test
    void aKeyThatIsTriedInTwoFormsGetsOneLine() {
        KeyRecipe digests = KeyRecipe.of(KeyRecipe.Form.SHA1);
        try (SetIndexBuilder builder = Filters.builder(
                SetIndexSpec.of(1e-9).withRecipe(digests.lowerCased()),
                OffHeap.file(tool.directory().resolve("i")))) {
            builder.add(digests.key("pass"), builder.addSet("lower"));
            builder.add(digests.key("Pass"), builder.addSet("typed"));
            builder.build().close();
        }
        assertThat(tool.run("which @i", "Pass\npass\npass\n").succeeded())
                .isEqualTo("Pass\tlower\ttyped\npass\tlower\npass\tlower\n");
    }

    @Test
    void aRestoredIndexIsSaidToStaySealed() {
        tool.run("index @i @ads.txt --fpp 1e-9").succeeded();
        tool.run("backup @i @backup").succeeded();
        assertThat(tool.run("restore @backup @again").err()).contains("always sealed");
        assertThat(tool.run("which @again", "ads.example\n").succeeded()).isEqualTo("ads.example\tads\n");
    }

    @Test
    void anEmptyListDoesNotGoLiveUnasked() {
        tool.run("index @i @ads.txt --fpp 1e-9").succeeded();
        tool.run("index @i @bad.v2.txt.gz @empty --fpp 1e-9 --replace").assertFails("empty has no keys");
        assertThat(tool.run("which @i", "ads.example\n").succeeded()).isEqualTo("ads.example\tads\n");
        tool.run("index @i @empty --fpp 1e-9 --replace --allow-empty").succeeded();
        assertThat(tool.run("which @i", "ads.example\n").status()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            index @i --fpp 1%                                              | stdin lacks
            index @i @ads.txt @ads.txt --fpp 1%                            | both be the set 'ads'
            index @ads.txt @empty --fpp 1% --replace                       | not an Offsieve filter
            index @i @rows.csv --fpp 1% --set-column segment               | needs --column
            index @i @rows.csv --fpp 1% --column user --set-column group   | no column named 'group'
            index @i @rows.csv --fpp 1% --column user --set-column 3       | the same column
            index @i @rows.csv --fpp 1% --column user --set-column 4       | line 2: it has a key, but no set
            index @i @rows.csv --fpp 1% --column 3 --set-column segment    | pass --header
            build @i @ads.txt --fpp 1% --kind sets                         | offsieve index
            create @i --keys 1k --fpp 1% --kind sets                       | offsieve index
            plan --keys 1M --fpp 1% --kind sets                            | needs --sets
            plan --keys 1M --fpp 1% --sets 5 --removable                   | goes only with
            plan --keys 1M --fpp 1% --sets 5 --memberships 6M              | memberships must be
            """)
    void mistakesAreNamed(String command, String phrase) {
        tool.run(command).assertFails(phrase);
        assertThat(tool.directory().resolve("i")).doesNotExist();
    }

    @Test
    void whichNeedsAnIndexAndPlanSizesOne() {
        tool.run("build @f @ads.txt --fpp 1%").succeeded();
        tool.run("which @f").assertFails("not a set index");
        assertThat(tool.run("plan --keys 10M --memberships 46M --sets 2000 --fpp 0.4%")
                        .succeeded())
                .contains("Use sets");
    }
}
