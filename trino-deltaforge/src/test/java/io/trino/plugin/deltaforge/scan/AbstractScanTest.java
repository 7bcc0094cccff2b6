package io.trino.plugin.deltaforge.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.trino.Session;
import io.trino.operator.OperatorStats;
import io.trino.plugin.deltaforge.DeltaforgeQueryRunner;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.log.deletion.DeletionVectors;
import io.trino.plugin.deltaforge.storage.DiskFileSystem;
import io.trino.spi.metrics.Count;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.MaterializedRow;
import io.trino.testing.QueryRunner;
import io.trino.testing.QueryRunner.MaterializedResultWithPlan;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

import static io.trino.plugin.deltaforge.TableDirectories.copyAsAnotherEngine;
import static io.trino.plugin.deltaforge.TableDirectories.files;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs queries and counts what they read.
 */
abstract class AbstractScanTest
        extends AbstractTestQueryFramework
{
    private static final JsonMapper JSON = new JsonMapper();

    record Scan(List<MaterializedRow> rows, long files, long decodedRows, long decodedBytes, long splits) {}

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder()
                .addCatalogProperty("deltaforge.column-ranges-enabled", "true")
                .amendSession(session -> session.setSystemProperty("task_min_writer_count", "1"))
                .build();
    }

    void assertFiles(String sql, String expected, int files)
    {
        assertQuery(sql, expected);
        assertThat(run(getSession(), sql).files()).as(sql).isEqualTo(files);
    }

    /**
     * Runs a query, and checks it against the same with no skipping.
     */
    Scan scan(String sql)
    {
        Scan scan = run(getSession(), sql);
        assertThat(scan.rows()).as(sql).containsExactlyInAnyOrderElementsOf(computeActual(withoutSkipping(), sql).getMaterializedRows());
        return scan;
    }

    Scan run(Session session, String sql)
    {
        MaterializedResultWithPlan result = getDistributedQueryRunner().executeWithPlan(session, sql);
        List<OperatorStats> scans = getDistributedQueryRunner().getCoordinator().getQueryManager().getFullQueryInfo(result.queryId()).getQueryStats().getOperatorSummaries().stream()
                .filter(operator -> operator.getConnectorMetrics().getMetrics().containsKey("filesOpened"))
                .toList();
        return new Scan(
                result.result().getMaterializedRows(),
                scans.stream().mapToLong(operator -> ((Count<?>) operator.getConnectorMetrics().getMetrics().get("filesOpened")).getTotal()).sum(),
                scans.stream().mapToLong(OperatorStats::getPhysicalInputPositions).sum(),
                scans.stream().mapToLong(operator -> operator.getInputDataSize().toBytes()).sum(),
                scans.stream().mapToLong(OperatorStats::getTotalDrivers).sum());
    }

    Session withoutSkipping()
    {
        return Session.builder(getSession()).setCatalogSessionProperty("lake", "data_skipping_enabled", "false").build();
    }

    Session pagesOf(int pageRows, int maxRowGroupRows)
    {
        return Session.builder(getSession())
                .setCatalogSessionProperty("lake", "parquet_writer_page_value_count", Integer.toString(pageRows))
                .setCatalogSessionProperty("lake", "parquet_writer_row_group_max_row_count", Integer.toString(maxRowGroupRows))
                .build();
    }

    Path directory(String table)
    {
        return DeltaforgeQueryRunner.tableDirectory(getQueryRunner(), table);
    }

    void copy(String source, String target, UnaryOperator<String> editAction)
    {
        copyAsAnotherEngine(directory(source), directory(target), editAction);
    }

    void copyWithFiles(String source, String target, Consumer<ObjectNode> editFile)
    {
        copy(source, target, line -> {
            try {
                JsonNode action = JSON.readTree(line);
                if (action.get("add") instanceof ObjectNode add) {
                    editFile.accept(add);
                }
                return action.toString();
            }
            catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    void deleteRows(ObjectNode add, String table, long... positions)
    {
        DiskFileSystem fileSystem = new DiskFileSystem(directory(table));
        DeletionVectorDescriptor vector = DeletionVectors.write(fileSystem, fileSystem.root(), List.of(Roaring64NavigableMap.bitmapOf(positions))).getFirst();
        add.put("stats", add.get("stats").asText().replaceFirst("(,\"tightBounds\":true)?}$", ",\"tightBounds\":false}"));
        add.putObject("deletionVector")
                .put("storageType", vector.storageType())
                .put("pathOrInlineDv", vector.pathOrInlineDv())
                .put("offset", vector.offset().orElseThrow())
                .put("sizeInBytes", vector.sizeInBytes())
                .put("cardinality", vector.cardinality());
    }
}
