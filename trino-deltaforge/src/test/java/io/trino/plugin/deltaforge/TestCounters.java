package io.trino.plugin.deltaforge;

import com.google.common.collect.Maps;
import io.airlift.slice.Slices;
import io.trino.Session;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.memory.MemoryInputFile;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;
import io.trino.plugin.deltaforge.parquet.ParquetReaderConfig;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

import static io.trino.plugin.deltaforge.DeltaforgeQueryRunner.CATALOG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

@Execution(SAME_THREAD)
final class TestCounters
        extends AbstractTestQueryFramework
{
    private final StorageHooks hooks = new StorageHooks();

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        // Other tests in this JVM have a catalog of the same name
        return DeltaforgeQueryRunner.builder()
                .addCatalogProperty("jmx.base-name", "counted")
                .addCatalogProperty("deltaforge.writer.max-memory", "100kB")
                .wrapFileSystem(hooks::wrap)
                .withOneWriter()
                .build();
    }

    @Test
    void testCommits()
    {
        Map<String, Long> change = changeOf(() -> {
            assertUpdate("CREATE TABLE commits (x bigint) WITH (checkpoint_interval = 2)");
            assertUpdate("INSERT INTO commits VALUES 1", 1);
            hooks.before("newOutputFile", path -> path.endsWith("2.json"), () -> assertUpdate("DELETE FROM commits", 1));
            assertQueryFails("DELETE FROM commits", "(?is).*retry.*");
        });
        assertThat(change).containsAllEntriesOf(Map.of(
                "CommitsSucceeded", 3L,
                "CommitsRejected", 1L,
                "CommitsOfUnknownOutcome", 0L,
                "CommitRacesLost", 1L,
                "CheckpointsWritten", 1L,
                "LogMaintenanceFailures", 0L));
    }

    @Test
    void testSkippingAndLogCache()
    {
        Session session = Session.builder(getSession())
                .setCatalogSessionProperty(CATALOG, "parquet_writer_row_group_max_row_count", "1000")
                .setCatalogSessionProperty(CATALOG, "parquet_writer_page_value_count", "250")
                .build();
        assertUpdate(session, "CREATE TABLE skipping WITH (clustered_by = ARRAY['x']) AS SELECT * FROM UNNEST(sequence(1, 4000)) t(x)", 4000);
        assertUpdate("INSERT INTO skipping VALUES 5000", 1);
        Runnable query = () -> assertQuery("SELECT x FROM skipping WHERE x = 7", "VALUES 7");

        Map<String, Long> cold = changeOf(query);
        assertThat(cold).containsAllEntriesOf(Map.of("FilesSelected", 1L, "FilesSkipped", 1L, "RowGroupsRead", 1L));
        assertThat(cold.get("RowGroupsSkipped")).isGreaterThanOrEqualTo(3);
        assertThat(cold.get("RowsDecoded")).isBetween(1L, 250L);
        assertThat(cold.get("RowsInSkippedPages")).isBetween(250L, 999L);
        assertThat(cold.get("LogCacheMisses")).isPositive();

        Map<String, Long> warm = changeOf(query);
        assertThat(warm.get("LogCacheHits")).isPositive();
        assertThat(warm.get("LogCacheMisses")).isZero();
    }

    @Test
    void testFooterCache()
            throws IOException
    {
        assertUpdate("CREATE TABLE footers AS SELECT 1 x", 1);
        byte[] content = Files.readAllBytes(Path.of(URI.create((String) computeScalar("SELECT \"$path\" FROM footers"))));
        // Only the footers of object stores are kept
        TrinoInputFile file = new MemoryInputFile(Location.of("s3://bucket/part-0.parquet"), Slices.wrappedBuffer(content));
        ParquetFiles parquet = new ParquetFiles(new ParquetReaderConfig());
        for (int read = 0; read < 3; read++) {
            parquet.outline(file);
        }
        assertThat(parquet.footerCacheStats().missCount()).isEqualTo(1);
        assertThat(parquet.footerCacheStats().hitCount()).isEqualTo(2);
    }

    @Test
    void testSpill()
    {
        Map<String, Long> change = changeOf(() -> assertUpdate("CREATE TABLE spill WITH (clustered_by = ARRAY['partkey']) AS SELECT * FROM tpch.tiny.lineitem", 60175));
        assertThat(change.get("SpilledBytes")).isPositive();
        assertThat(change.get("WriterMemoryBytes")).isZero();
    }

    private static Map<String, Long> changeOf(Runnable work)
    {
        Map<String, Long> before = counters();
        work.run();
        return Maps.transformEntries(counters(), (name, value) -> value - before.get(name));
    }

    private static Map<String, Long> counters()
    {
        try {
            MBeanServer server = ManagementFactory.getPlatformMBeanServer();
            ObjectName bean = new ObjectName("counted:type=Counters,name=lake");
            Map<String, Long> counters = new HashMap<>();
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(bean).getAttributes()) {
                counters.put(attribute.getName(), (Long) server.getAttribute(bean, attribute.getName()));
            }
            return counters;
        }
        catch (JMException e) {
            throw new AssertionError(e);
        }
    }
}
