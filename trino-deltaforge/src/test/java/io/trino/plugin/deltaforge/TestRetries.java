package io.trino.plugin.deltaforge;

import com.google.common.reflect.Reflection;
import io.airlift.units.Duration;
import io.trino.Session;
import io.trino.execution.FailureInjector;
import io.trino.execution.NoOpFailureInjector;
import io.trino.execution.StageInfo;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.ErrorType;
import io.trino.spi.QueryId;
import io.trino.testing.AbstractTestQueryFramework;
import io.trino.testing.QueryRunner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.trino.execution.FailureInjector.InjectedFailureType.TASK_FAILURE;
import static io.trino.plugin.deltaforge.Invocations.forward;
import static io.trino.testing.TestingNames.randomNameSuffix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

/**
 * Every kind of write on two workers, with tasks that fail.
 */
@Tag("extended")
@Execution(SAME_THREAD)
final class TestRetries
        extends AbstractTestQueryFramework
{
    private static final String ORDERS = "SELECT orderkey, custkey, totalprice FROM tpch.tiny.orders";

    private final AtomicBoolean failNextFile = new AtomicBoolean();

    private enum Failure
    {
        /**
         * The engine fails the first attempt at every task on the workers.
         */
        OF_TASKS,
        /**
         * A task fails once it has stored a whole file, which stays in the table's directory.
         */
        AFTER_A_FILE,
    }

    @Override
    protected QueryRunner createQueryRunner()
            throws Exception
    {
        return DeltaforgeQueryRunner.builder()
                .setWorkerCount(2)
                .addCoordinatorProperty("node-scheduler.include-coordinator", "false")
                .addExtraProperty("retry-policy", "TASK")
                .addExtraProperty("retry-policy.allowed", "NONE,TASK,QUERY")
                .addExtraProperty("retry-initial-delay", "10ms")
                .addExtraProperty("fault-tolerant-execution-max-partition-count", "4")
                .addExtraProperty("fault-tolerant-execution-min-partition-count", "2")
                .addExtraProperty("fault-tolerant-execution-min-partition-count-for-write", "4")
                .addExtraProperty("fault-tolerant-execution-task-memory", "100MB")
                .addCatalogProperty("delta.target-max-file-size", "30kB")
                .setAdditionalModule(binder -> newOptionalBinder(binder, FailureInjector.class).setBinding().to(FirstAttemptsFail.class))
                .wrapFileSystem(this::failing)
                .withExchange("filesystem")
                .build();
    }

    @ParameterizedTest
    @CsvSource({"TASK, OF_TASKS, false", "TASK, AFTER_A_FILE, false", "TASK, AFTER_A_FILE, true", "QUERY, AFTER_A_FILE, false"})
    void testWrites(String policy, Failure failure, boolean deletionVectors)
    {
        String table = "t_" + randomNameSuffix();
        Session session = Session.builder(getSession()).setSystemProperty("retry_policy", policy).build();
        Consumer<String> write = sql -> runWithFailure(session, failure, sql.formatted(table, ORDERS));

        write.accept("CREATE TABLE %s WITH (change_data_feed_enabled = true, deletion_vectors_enabled = " + deletionVectors + ") AS %s WHERE orderkey < 30000");
        write.accept("INSERT INTO %s %s WHERE orderkey >= 30000");
        assertRows(table, ORDERS);

        assertUpdate("ALTER TABLE %s SET PROPERTIES clustered_by = ARRAY['custkey']".formatted(table));
        write.accept("ALTER TABLE %s EXECUTE optimize");
        assertRows(table, ORDERS);
        assertQuery("SELECT DISTINCT clustering_provider FROM \"%s$files\"".formatted(table), "VALUES 'deltaforge'");

        write.accept("DELETE FROM %s WHERE mod(orderkey, 7) = 0");
        write.accept("UPDATE %s SET totalprice = totalprice + 1 WHERE mod(orderkey, 7) = 1");
        write.accept(
                """
                MERGE INTO %s t USING (%s WHERE mod(orderkey, 7) < 3) s ON t.orderkey = s.orderkey
                WHEN MATCHED AND mod(s.orderkey, 7) = 1 THEN UPDATE SET totalprice = t.totalprice + 1
                WHEN MATCHED THEN DELETE
                WHEN NOT MATCHED THEN INSERT VALUES (s.orderkey, -s.custkey, s.totalprice)
                """);
        assertRows(table,
                """
                SELECT orderkey, if(mod(orderkey, 7) = 0, -custkey, custkey), if(mod(orderkey, 7) = 1, totalprice + 1 + 1, totalprice)
                FROM tpch.tiny.orders WHERE mod(orderkey, 7) <> 2
                """);
        // One commit for each statement, and a feed that adds up to the table
        assertQuery("SELECT max(version) FROM \"%s$history\"".formatted(table), "VALUES 6");
        assertThat(query(
                """
                SELECT orderkey, sum(if(_change_type IN ('insert', 'update_postimage'), 1, -1))
                FROM TABLE(system.table_changes('test', '%s')) GROUP BY orderkey
                """.formatted(table)))
                .matches("SELECT orderkey, if(mod(orderkey, 7) = 2, BIGINT '0', 1) FROM tpch.tiny.orders");
    }

    private void assertRows(String table, String expected)
    {
        assertThat(query("TABLE " + table)).matches(expected);
    }

    private void runWithFailure(Session session, Failure failure, String sql)
    {
        failNextFile.set(failure == Failure.AFTER_A_FILE);
        QueryId query = getDistributedQueryRunner().executeWithPlan(Session.builder(session).setTraceToken(Optional.of(failure.name())).build(), sql).queryId();
        assertThat(failNextFile).isFalse();
        assertThat(getDistributedQueryRunner().getCoordinator().getFullQueryInfo(query).getStages().orElseThrow().getStages())
                .as("Retried tasks of %s", sql)
                .flatMap(StageInfo::tasks)
                .anyMatch(task -> task.taskStatus().taskId().attemptId() > 0);
    }

    private TrinoFileSystem failing(TrinoFileSystem delegate)
    {
        return Reflection.newProxy(TrinoFileSystem.class, (_, method, arguments) -> {
            // A worker that dies cleans nothing up
            if (method.getName().startsWith("deleteFile")) {
                return null;
            }
            Object result = forward(delegate, method, arguments);
            return result instanceof TrinoOutputFile file && !file.location().path().contains("_delta_log") && failNextFile.getAndSet(false) ? new FailsWhenStored(file) : result;
        });
    }

    static final class FirstAttemptsFail
            extends NoOpFailureInjector
    {
        @Override
        public Optional<InjectedFailure> getInjectedFailure(String traceToken, int stageId, int partitionId, int attemptId)
        {
            // Stage 0 commits, on the coordinator, and the engine never retries it
            boolean fails = traceToken.equals(Failure.OF_TASKS.name()) && stageId > 0 && attemptId == 0;
            return fails ? Optional.of(new InjectedFailure(TASK_FAILURE, Optional.of(ErrorType.EXTERNAL))) : Optional.empty();
        }

        @Override
        public Duration getRequestTimeout()
        {
            return Duration.ZERO;
        }
    }

    private record FailsWhenStored(TrinoOutputFile file)
            implements TrinoOutputFile
    {
        private static final String MESSAGE = "The connection was lost";

        @Override
        public OutputStream create(AggregatedMemoryContext memory)
                throws IOException
        {
            return new FilterOutputStream(file.create(memory))
            {
                @Override
                public void close()
                        throws IOException
                {
                    super.close();
                    throw new IOException(MESSAGE);
                }
            };
        }

        @Override
        public void createOrOverwrite(byte[] data)
                throws IOException
        {
            file.createOrOverwrite(data);
            throw new IOException(MESSAGE);
        }

        @Override
        public Location location()
        {
            return file.location();
        }
    }
}
