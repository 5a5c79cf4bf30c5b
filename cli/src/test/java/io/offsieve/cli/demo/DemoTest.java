package io.offsieve.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.offsieve.cli.Tool;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class DemoTest {
    @Test
    void theDemoRunsOnAList(@TempDir Path directory) {
        assertThat(new Tool(directory).run("demo -", Tool.lines(0, 50_000)).succeeded())
                .contains("50,000 keys")
                .containsPattern("missing keys +0\n");
    }
}
