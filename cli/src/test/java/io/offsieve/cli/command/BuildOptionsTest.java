package io.offsieve.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.cli.Tool;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind that {@code build} makes honours the options that the kinds share. */
class BuildOptionsTest {
    /** Keys are spilled by the page, and the repeats of one key soon fill a page. */
    private static final String LIST = Tool.lines(0, 5000) + "line-0\n".repeat(20_000);

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"fuse", "bloom", "learned"})
    void keysPastTheMemoryBudgetGoToDisk(String kind) throws IOException {
        // A spill file has no name, so the test takes its directory away and looks for the failure.
        File gone = Files.createDirectory(directory.resolve("gone")).toFile();
        InputStream list = new ByteArrayInputStream(LIST.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                assertThat(gone.delete() || !gone.exists()).isTrue();
                return super.read(target, offset, length);
            }
        };
        assertThat(new Tool(directory)
                        .run("build @gone/f --fpp 1% --memory 1KiB --kind " + kind, list)
                        .err())
                .contains("cannot spill keys");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fuse", "bloom", "learned --non-members @others"})
    void theOtherOptionsAreStoredAndSpillingChangesNoByte(String kind) throws IOException {
        Tool tool = new Tool(directory);
        tool.write("others", Tool.lines(0, 5000).replace("line-", "other/"));
        String options = " --fpp 1% --seed 3 --label day=monday --lower-case --tidy --kind " + kind;
        tool.run("build @held" + options, LIST).succeeded();
        tool.run("build @spilled --memory 1KiB" + options, LIST).succeeded();
        assertThat(tool.bytes("spilled")).isEqualTo(tool.bytes("held"));
        assertThat(tool.run("info @spilled --json").succeeded())
                .contains("\"kind\": \"" + kind.split(" ", -1)[0], "\"seed\": 3", "monday", "lower-case tidy");
    }
}
