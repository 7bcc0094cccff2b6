package io.trino.plugin.deltaforge;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

import java.util.List;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.Locale.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

final class TestPackageOrder
{
    private static final String ROOT = DeltaforgePlugin.class.getPackageName();
    // Each package uses only those before it; the last is the root
    private static final List<String> ORDER = List.of("error", "migration", "storage", "schema", "expression", "statistics", "clustering", "parquet", "log", "catalog", "scan", "security", "write", "ddl", "change", "procedure", "optimize", "vacuum", "analyze", "advice", "background", "inspect", "admin", "");
    private static final JavaClasses CLASSES = new ClassFileImporter().withImportOption(location -> !location.contains("test-classes")).importPackages(ROOT);

    @Test
    void testPackagesUseOnlyEarlierOnes()
    {
        assertThat(CLASSES.stream().map(TestPackageOrder::layer).distinct()).isNotEmpty().isSubsetOf(ORDER);
        assertThat(CLASSES.stream().flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
                .filteredOn(dependency -> dependency.getTargetClass().getPackageName().startsWith(ROOT))
                .filteredOn(dependency -> ORDER.indexOf(layer(dependency.getTargetClass())) > ORDER.indexOf(layer(dependency.getOriginClass())))
                .isEmpty();
    }

    @Test
    void testClusteringDoesNoInputOrOutput()
    {
        noClasses().that().resideInAPackage(ROOT + ".clustering..")
                .should().dependOnClassesThat().resideInAnyPackage("io.trino.filesystem..", "io.trino.parquet..", "java.nio.file..")
                .check(CLASSES);
    }

    private static String layer(JavaClass type)
    {
        return type.getPackageName().substring(ROOT.length()).replaceFirst("^\\.(\\w+).*", "$1");
    }
}
