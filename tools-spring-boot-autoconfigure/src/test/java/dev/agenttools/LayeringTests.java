package dev.agenttools;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayeringTests {

    private static final List<List<String>> ROWS = List.of(
            List.of(".autoconfigure"),
            List.of(".springai", ".langchain4j", ".mcp", ".jdbc", ".actuate"),
            List.of(".method"),
            List.of(".execution", ".format"),
            List.of(".guard", ".arguments", ".output"),
            List.of(".artifact", ".redaction"),
            List.of(""));

    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.agenttools");

    @Test
    void eachPackageImportsOnlyFromRowsBelowIt() {
        for (int row = 0; row < ROWS.size(); row++) {
            for (String name : ROWS.get(row)) {
                String[] forbidden = ROWS.subList(0, row + 1).stream()
                        .flatMap(List::stream)
                        .filter(other -> !other.equals(name))
                        .map(LayeringTests::pattern)
                        .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(pattern(name))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(forbidden)
                        .allowEmptyShould(true)
                        .check(LIBRARY);
            }
        }
    }

    @Test
    void everyPackageHasARow() {
        String[] known =
                ROWS.stream().flatMap(List::stream).map(LayeringTests::pattern).toArray(String[]::new);
        classes().should().resideInAnyPackage(known).check(LIBRARY);
    }

    @Test
    void oneClassKnowsSpringRetry() {
        noClasses()
                .that()
                .doNotHaveSimpleName("RetrySchedule")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework.retry..")
                .check(LIBRARY);
    }

    private static String pattern(String name) {
        return name.isEmpty() ? "dev.agenttools" : "dev.agenttools" + name + "..";
    }
}
