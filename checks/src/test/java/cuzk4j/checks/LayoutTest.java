package cuzk4j.checks;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules that let a newcomer find a class. They hold for the top-level classes of every module's main sources. */
class LayoutTest {
    private static final int MOST_CLASSES = 25;

    /** One state machine, whose parts would have to become public if it were split. */
    private static final String SCHEDULER = "cuzk4j.engine.scheduler";

    private static final Path ROOT = Path.of(System.getProperty("cuzk4j.root"));
    private static final List<Path> MODULES = Pattern.compile("<module>(.+)</module>")
            .matcher(read(ROOT.resolve("pom.xml")))
            .results()
            .map(module -> ROOT.resolve(module.group(1)))
            .filter(module -> Files.isDirectory(module.resolve("src/main/java")))
            .toList();
    private static final JavaClasses COMPILED = new ClassFileImporter()
            .importPaths(MODULES.stream()
                    .map(module -> module.resolve("target/classes"))
                    .toList());

    /** Without nested and generated classes. */
    private static final List<JavaClass> WRITTEN = COMPILED.stream()
            .filter(type -> !type.getSimpleName().equals("package-info"))
            .filter(type -> sources(type.getName()).findAny().isPresent())
            .toList();

    @Test
    void everyModuleIsSeen() {
        assertThat(MODULES)
                .hasSizeGreaterThan(1)
                .allSatisfy(module -> assertThat(WRITTEN)
                        .anyMatch(type -> sources(type.getName()).anyMatch(source -> source.startsWith(module))));
    }

    @Test
    void noPackageIsCrowded() {
        Map<String, Long> sizes = WRITTEN.stream().collect(groupingBy(JavaClass::getPackageName, counting()));
        assertThat(sizes.entrySet())
                .filteredOn(
                        size -> size.getValue() > MOST_CLASSES && !size.getKey().equals(SCHEDULER))
                .as("packages with more than %d classes", MOST_CLASSES)
                .isEmpty();
    }

    @Test
    void noNameMeansTwoThings() {
        Map<String, List<String>> byName =
                WRITTEN.stream().collect(groupingBy(JavaClass::getSimpleName, mapping(JavaClass::getName, toList())));
        assertThat(byName.values())
                .filteredOn(classes -> classes.size() > 1)
                .as("names that occur twice")
                .isEmpty();
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("cuzk4j.(**)").should().beFreeOfCycles().check(COMPILED);
    }

    @Test
    void callersOfTheDaemonUseNeitherItNorTheProver() {
        String[] callers = {"cuzk4j.bridges..", "cuzk4j.client..", "cuzk4j.protocol..", "cuzk4j.support.."};
        noClasses()
                .that()
                .resideInAnyPackage(callers)
                .should()
                .dependOnClassesThat(resideInAPackage("cuzk4j..").and(resideOutsideOfPackages(callers)))
                .check(COMPILED);
    }

    @Test
    void everyPackageSaysWhereToStart() {
        List<String> names = COMPILED.stream()
                .map(JavaClass::getFullName)
                .map(name -> name.replace('$', '.'))
                .toList();
        Pattern link = Pattern.compile("\\{@link[\\s*]+([\\w.]+)");
        List<String> faults = new ArrayList<>();
        for (String name :
                WRITTEN.stream().map(JavaClass::getPackageName).distinct().toList()) {
            List<String> links = sources(name + ".package-info")
                    .flatMap(file -> link.matcher(read(file)).results())
                    .map(match -> Objects.requireNonNull(match.group(1)))
                    .toList();
            if (links.isEmpty()) {
                faults.add(name + " has no package-info.java that links to a class");
            }
            links.stream()
                    .filter(target -> !names.contains(target) && !names.contains(name + "." + target))
                    .forEach(target -> faults.add(name + " links to " + target + ", which does not exist"));
        }
        assertThat(faults).isEmpty();
    }

    private static Stream<Path> sources(String className) {
        return MODULES.stream()
                .map(module -> module.resolve("src/main/java/" + className.replace('.', '/') + ".java"))
                .filter(Files::exists);
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
