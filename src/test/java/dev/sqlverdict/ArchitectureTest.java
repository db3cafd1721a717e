package dev.sqlverdict;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** From the top down. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("cli", "mcp"),
            List.of("app"),
            List.of("postgres", "sqlite"),
            List.of("tune", "report"),
            List.of("propose"),
            List.of("verify", "privacy"),
            List.of("sandbox", "workload"),
            List.of("guard"),
            List.of("engine", "generate"),
            List.of("analysis"),
            List.of("evidence", "proposal", "catalog", "sql"),
            List.of("failure"));

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.sqlverdict");

    @Test
    void everyPackageHasALayer() {
        assertThat(CLASSES.stream().map(each -> Iterables.get(Splitter.on('.').split(each.getPackageName()), 2)))
                .isSubsetOf(Iterables.concat(LAYERS));
    }

    @Test
    void aPackageUsesOnlyItsOwnLayerAndThoseBelow() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(patterns(LAYERS.subList(layer, layer + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(patterns(LAYERS.subList(0, layer)))
                    .check(CLASSES);
        }
    }

    @Test
    void packagesFormNoCycle() {
        // The tree's packages lie within sql, but above catalog, which itself uses sql's names and tokens.
        slices().matching("dev.sqlverdict.(*)..")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(
                        resideInAnyPackage("..sql.ast", "..sql.parse", "..sql.bind"),
                        resideInAnyPackage("dev.sqlverdict.catalog"))
                .check(CLASSES);
        slices().matching("dev.sqlverdict.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void onlyTheWiringNamesAnEngine() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.sqlverdict.app..", "dev.sqlverdict.postgres..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.sqlverdict.postgres..", "org.postgresql..")
                .check(CLASSES);
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.sqlverdict.app..", "dev.sqlverdict.sqlite..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.sqlverdict.sqlite..")
                .check(CLASSES);
    }

    @Test
    void everyPackageIsCheckedForNulls() {
        assertThat(CLASSES.stream().map(JavaClass::getPackage).distinct())
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }

    private static String[] patterns(List<List<String>> layers) {
        return layers.stream()
                .flatMap(List::stream)
                .map(name -> "dev.sqlverdict." + name + "..")
                .toArray(String[]::new);
    }
}
