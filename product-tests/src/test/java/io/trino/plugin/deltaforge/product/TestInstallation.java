package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.Project;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The plugin's zip.
 */
final class TestInstallation
{
    @Test
    void testContents()
            throws IOException
    {
        List<String> classes = new ArrayList<>();
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(Project.pluginZip()))) {
            for (ZipEntry jar = zip.getNextEntry(); jar != null; jar = zip.getNextEntry()) {
                assertThat(jar.getName()).matches("trino-deltaforge-[^/]+/([^/]+\\.jar)?");
                // Closing it would close the zip
                ZipInputStream entries = new ZipInputStream(zip);
                for (ZipEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
                    classes.add(entry.getName());
                }
            }
        }
        assertThat(classes.contains("io/trino/plugin/deltaforge/DeltaforgePlugin.class")).isTrue();
        // Anywhere in a name, so that a relocated copy is found too
        for (String unwanted : List.of("org/apache/hadoop/", "org/apache/spark/", "librocksdb", "io/grpc/netty/", "io/trino/spi/connector/", "org/junit/")) {
            assertThat(classes.stream().filter(name -> name.contains(unwanted)).limit(3)).isEmpty();
        }
    }

    @Test
    @Tag("extended")
    void testAnotherTrinoVersionIsRefused()
            throws IOException
    {
        // The SPI reads its version from this resource, and the boot class path comes first
        Path resources = Lake.DIRECTORY.resolve("other-version");
        Files.writeString(Files.createDirectories(resources.resolve("io/trino/spi")).resolve("trino-spi-version.txt"), "484");
        // Trino's TPC-H connector has the same check, and must not be the first to fail
        LocalTrino.Builder server = Lake.server("newer").catalog("tpch", Project.catalogFile("lake")).jvmOptions(List.of("-Xbootclasspath/a:" + resources));
        assertThatThrownBy(() -> server.start().close())
                .hasMessageContaining("Trino SPI version 484 does not match the version 483 connector deltaforge was compiled for");
    }
}
