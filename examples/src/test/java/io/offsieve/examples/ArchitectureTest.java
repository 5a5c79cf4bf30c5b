package io.offsieve.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> LIBRARY = List.of("core", "offheap", "concurrent");
    private static final List<String> USERS = List.of("cli", "agrona", "chronicle", "micrometer", "spark");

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
                        .haveNameMatching("io.offsieve.internal.(Words|Mix|Bits)")
                        .check(classes(module)));
    }
}
