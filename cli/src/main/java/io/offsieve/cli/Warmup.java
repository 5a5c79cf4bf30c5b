package io.offsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.offsieve.cli.output.Terminal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Runs the common commands once, so that the launcher can archive the classes that they load. */
final class Warmup {
    private Warmup() {}

    public static void main(String[] args) throws IOException {
        Path file = Files.createTempDirectory("offsieve").resolve("warm.osv");
        for (String line : List.of(
                "plan --keys 1k --fpp 1%",
                "create @ --keys 1k --fpp 1%",
                "add @",
                "query @",
                "query @ --column 1",
                "query @ --format hosts",
                "query @ --field a --skip-bad-lines",
                "info @ --json",
                "verify @",
                "",
                "dedupe @ --keys 1k --fpp 1% --window 1m",
                "",
                "build @ --fpp 1%",
                "query @",
                "")) {
            if (line.isEmpty()) {
                Files.delete(file);
            } else {
                Terminal terminal = new Terminal(
                        new ByteArrayInputStream("a.example\n".getBytes(UTF_8)), System.out, System.err, "");
                Main.run(
                        terminal,
                        Stream.of(line.split(" ", -1))
                                .map(word -> word.replace("@", file.toString()))
                                .toArray(String[]::new));
            }
        }
        Files.delete(Objects.requireNonNull(file.getParent()));
    }
}
