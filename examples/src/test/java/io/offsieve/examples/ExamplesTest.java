package io.offsieve.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class ExamplesTest {
    @ParameterizedTest
    @CsvSource({"gateway,66", "ads,85", "crawler,65", "lsm,90", "blocklist,98", "cache,90"})
    void eachExampleSavesWhatItShould(String name, int leastPercent, @TempDir Path directory) throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Examples.ALL.get(name).run(directory, new PrintStream(out, true, UTF_8));
        assertThat(Integer.parseInt(out.toString(UTF_8).replaceAll("(?s).*saved (\\d+)%.*", "$1")))
                .isBetween(leastPercent, 99);
    }
}
