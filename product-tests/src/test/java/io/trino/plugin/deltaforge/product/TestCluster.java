package io.trino.plugin.deltaforge.product;

import io.trino.plugin.deltaforge.product.local.LocalTrino;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.util.List;
import java.util.Map;

import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * A coordinator and two workers, each a process of its own.
 */
@TestInstance(PER_CLASS)
@Execution(SAME_THREAD)
@TestMethodOrder(OrderAnnotation.class)
@Tag("extended")
final class TestCluster
{
    private static final String ORDERS = "SELECT orderkey, custkey, totalprice FROM product.cluster_orders";

    private LocalTrino cluster;

    @BeforeAll
    void start()
            throws IOException
    {
        cluster = Lake.server("retrying")
                .workers(2)
                .heap("1g")
                .withExchangeStorage()
                .serverProperties(Map.of(
                        "retry-policy.allowed", "NONE,TASK,QUERY",
                        "retry-initial-delay", "10ms",
                        "task-retry-attempts-per-task", "30",
                        "query.max-run-time", "2m",
                        "query.remote-task.max-error-duration", "3s",
                        "fault-tolerant-execution-max-partition-count", "4",
                        "fault-tolerant-execution-min-partition-count-for-write", "4",
                        "fault-tolerant-execution-task-memory", "100MB"))
                .catalogProperties(Map.of("delta.target-max-file-size", "20kB", "delta.vacuum.min-retention", "0s"))
                .start();
        // The TPC-H connector ties each split to one node
        new Table("cluster_orders", cluster).trino("CREATE TABLE {table} AS SELECT orderkey, custkey, totalprice FROM tpch.tiny.orders");
    }

    @AfterAll
    void stop()
    {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"NONE", "TASK"})
    @Order(1)
    void testMainJob(String policy)
    {
        Table table = createOrders("cluster_" + policy.toLowerCase(ENGLISH), policy);
        table.trino("INSERT INTO {table} %s WHERE orderkey >= 30000".formatted(ORDERS));
        table.clusterBy(List.of("custkey"));
        assertThat(table.optimize().metric("added_data_files_count")).isGreaterThan(1);
        table.trino("DELETE FROM {table} WHERE orderkey % 7 = 0");
        table.trino("UPDATE {table} SET totalprice = 0 WHERE orderkey % 7 = 1");
        merge(table);
        table.vacuum();
        assertMerged(table, "if(orderkey % 7 = 1, 0, totalprice)");
    }

    @Test
    @Order(2)
    void testWriteOutlivesAWorker()
    {
        Table table = createOrders("cluster_bereft", "TASK");
        table.trino("INSERT INTO {table} %s WHERE orderkey >= 30000".formatted(ORDERS));
        table.trino("DELETE FROM {table} WHERE orderkey % 7 = 0");
        // The coordinator takes some seconds to notice, and meanwhile plans with both
        cluster.killWorker();
        merge(table);
        // So that the reads meet no dead worker
        assertMerged(new Table("cluster_bereft"), "totalprice");
    }

    private Table createOrders(String name, String policy)
    {
        Table table = new Table(name, cluster);
        table.trino("SET SESSION retry_policy = '%s'".formatted(policy));
        table.trino("CREATE TABLE {table} AS %s WHERE orderkey < 30000".formatted(ORDERS));
        return table;
    }

    private static void merge(Table table)
    {
        table.trino(
                """
                MERGE INTO {table} t USING (%s WHERE orderkey %% 7 IN (0, 2)) s ON t.orderkey = s.orderkey
                WHEN MATCHED THEN DELETE
                WHEN NOT MATCHED THEN INSERT VALUES (s.orderkey, -s.custkey, s.totalprice)
                """.formatted(ORDERS));
    }

    private static void assertMerged(Table table, String price)
    {
        table.assertRows(table.trino("SELECT orderkey, if(orderkey %% 7 = 0, -custkey, custkey) custkey, %s totalprice FROM (%s) WHERE orderkey %% 7 <> 2".formatted(price, ORDERS)));
    }
}
