package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.Directories;
import io.trino.plugin.deltaforge.product.local.LocalSpark;
import io.trino.plugin.deltaforge.product.local.LocalTrino;
import io.trino.plugin.deltaforge.product.local.Project;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The one server, one Spark and one warehouse that all tests share. Each starts when first used.
 * They live outside the checkout, as an installation does. Their logs stay until the next run, behind the link {@code target/lake}.
 */
final class Lake
{
    static final String SCHEMA = "product";
    static final Path DIRECTORY = newDirectory();
    static final Path WAREHOUSE = DIRECTORY.resolve("warehouse");
    static final LocalSpark SPARK;

    private static LocalTrino trino;

    static {
        try {
            Files.createDirectories(WAREHOUSE.resolve(SCHEMA));
            SPARK = spark("spark", List.of("-Xmx3g"));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(SPARK::close));
    }

    private Lake() {}

    private static Path newDirectory()
    {
        try {
            Path link = Project.TARGET.resolve("lake");
            if (Files.exists(link)) {
                Directories.delete(link.toRealPath());
            }
            Files.deleteIfExists(link);
            return Files.createSymbolicLink(link, Files.createTempDirectory("deltaforge-lake")).toRealPath();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static synchronized LocalTrino trino()
    {
        if (trino == null) {
            try {
                trino = server("trino")
                        .catalog("guarded", Map.of(
                                "connector.name", "deltaforge",
                                "deltaforge.warehouse", WAREHOUSE.toString(),
                                "delta.security", "file",
                                "security.config-file", Project.ROOT.resolve("product-tests/src/test/resources/access-rules.json").toString()))
                        .start();
            }
            catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return trino;
    }

    /**
     * One more server on the same warehouse, for a test that needs other settings.
     */
    static LocalTrino.Builder server(String name)
    {
        // A zone with daylight saving shows code that leans on the JVM's zone
        return LocalTrino.builder(DIRECTORY.resolve(name), WAREHOUSE)
                .heap("2g")
                .withoutBackgroundWork()
                .jvmOptions(List.of("-XX:TieredStopAtLevel=1", "-Duser.timezone=America/Bahia_Banderas"));
    }

    /**
     * One more Spark, for a test that needs other settings.
     */
    static LocalSpark spark(String name, List<String> jvmOptions)
            throws IOException
    {
        // On tables this small, Spark's time goes into scheduling and compiling
        List<String> quick = List.of(
                "-XX:TieredStopAtLevel=1",
                "-Dspark.sql.shuffle.partitions=1",
                "-Dspark.sql.sources.parallelPartitionDiscovery.parallelism=1",
                "-Dspark.sql.adaptive.enabled=false",
                "-Dspark.sql.codegen.wholeStage=false",
                "-Dspark.sql.codegen.cache.maxEntries=5000",
                "-Dspark.sql.artifact.isolation.enabled=false",
                "-Dspark.sql.ui.explainMode=simple",
                "-Dspark.sql.maxPlanStringLength=100",
                "-Dspark.databricks.delta.snapshotPartitions=1",
                "-Dspark.databricks.delta.retentionDurationCheck.enabled=false",
                "-Dspark.databricks.delta.clusteredTable.numClusteringColumnsLimit=9");
        return new LocalSpark(DIRECTORY.resolve(name), Stream.concat(quick.stream(), jvmOptions.stream()).toList());
    }
}
