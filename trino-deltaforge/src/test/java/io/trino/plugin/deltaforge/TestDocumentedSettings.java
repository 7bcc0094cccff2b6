package io.trino.plugin.deltaforge;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.airlift.configuration.Config;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

final class TestDocumentedSettings
{
    @Test
    void testManualNamesEverySetting()
            throws IOException
    {
        StringBuilder manual = new StringBuilder();
        try (Stream<Path> files = Files.list(Path.of("../docs"))) {
            for (Path page : files.filter(file -> file.toString().endsWith(".md")).toList()) {
                manual.append(Files.readString(page));
            }
        }
        List<String> settings = new ClassFileImporter().importPackagesOf(DeltaforgePlugin.class).stream()
                .flatMap(type -> type.getMethods().stream())
                .flatMap(method -> method.tryGetAnnotationOfType(Config.class).stream())
                .map(Config::value)
                .toList();
        assertThat(settings).contains("deltaforge.warehouse");
        assertThat(settings).filteredOn(setting -> manual.indexOf("`" + setting + "`") < 0).isEmpty();
    }
}
