package io.offsieve.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final List<String> LIBRARY = List.of("core", "offheap", "concurrent");
    private static final List<String> USERS =
            List.of("cli", "aeron", "agrona", "chronicle", "guava", "micrometer", "spark");

    private static JavaClasses classes(String module) {
        return new ClassFileImporter().importPath(Path.of("..", module, "target", "classes"));
    }

    @Test
    void eachModuleDependsOnlyOnThoseBelowIt() {
        List<String> all = Stream.concat(LIBRARY.stream(), USERS.stream()).toList();
        for (String module : all) {
            List<String> allowed = LIBRARY.contains(module) ? LIBRARY.subList(0, LIBRARY.indexOf(module)) : LIBRARY;
            String[] others = all.stream()
                    .filter(other -> !other.equals(module) && !allowed.contains(other))
                    .map(other -> "io.offsieve." + other + "..")
                    .toArray(String[]::new);
            noClasses()
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(others)
                    .check(classes(module));
        }
    }

    /** Each package may use only those before it. The kinds share one level, and may use each other without a cycle. */
    @ParameterizedTest
    @CsvSource({
        "core, io.offsieve.internal, platform memory key format filter spill kind registry",
        "offheap, io.offsieve.offheap.internal, lock memory file publish",
        "aeron, io.offsieve.aeron.internal, wire replica client node",
        "cli, io.offsieve.cli, output input option command sets upkeep demo"
    })
    void packagesFormAStack(String module, String root, String lowestFirst) {
        JavaClasses classes = classes(module);
        List<String> levels = Stream.of(lowestFirst.split(" "))
                .map(name -> root + "." + name + "..")
                .toList();
        ArchRuleDefinition.classes()
                .that()
                .resideInAPackage(root + ".*..")
                .should()
                .resideInAnyPackage(levels.toArray(String[]::new))
                .check(classes);
        for (int level = 0; level < levels.size() - 1; level++) {
            noClasses()
                    .that()
                    .resideInAPackage(levels.get(level))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(levels.subList(level + 1, levels.size()).toArray(String[]::new))
                    .check(classes);
        }
        slices().matching(root + ".(**)").should().beFreeOfCycles().check(classes);
    }

    @Test
    void specsAndThePlannerReachTheKindsThroughTheRegistryAlone() {
        noClasses()
                .that()
                .resideInAPackage("io.offsieve")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.offsieve.internal.kind..")
                .check(classes("core"));
    }

    @Test
    void everyPackageIsSmallAndSaysWhatItIsFor() throws IOException {
        for (String module : Stream.concat(LIBRARY.stream(), USERS.stream()).toList()) {
            try (Stream<Path> files = Files.walk(Path.of("..", module, "src", "main", "java", "io"))) {
                files.filter(Files::isRegularFile)
                        .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()))
                        .forEach((folder, count) -> {
                            assertThat(folder.resolve("package-info.java")).exists();
                            assertThat(folder.endsWith("build"))
                                    .as("tools take such a folder for output")
                                    .isFalse();
                            assertThat(count)
                                    .as("files in %s", folder)
                                    .isLessThanOrEqualTo(folder.endsWith("offsieve") ? 60 : 20);
                        });
            }
        }
    }

    @Test
    void theLibraryNeedsOnlyTheJdkAndHash4j() {
        LIBRARY.forEach(module -> noClasses()
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("", "java..", "io.offsieve..", "com.dynatrace.hash4j..", "org.jspecify..")
                .check(classes(module)));
    }

    @Test
    void nothingAboveTheStoragesTouchesAFiltersWords() {
        Stream.concat(Stream.of("concurrent"), USERS.stream())
                .forEach(module -> noClasses()
                        .should()
                        .dependOnClassesThat()
                        .haveNameMatching("io.offsieve.internal.memory.(Words|Mix|Bits)")
                        .check(classes(module)));
    }
}
