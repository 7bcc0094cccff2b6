package io.trino.plugin.deltaforge;

import com.google.common.collect.ImmutableList;
import com.google.inject.Module;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.storage.DiskFileSystem;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryAssertions;
import io.trino.testing.QueryRunner;
import io.trino.tpch.TpchTable;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.testing.Closeables.closeAllSuppress;
import static io.trino.testing.TestingSession.testSessionBuilder;

/**
 * A Trino in this JVM with the catalogs {@code lake} and {@code tpch}. Queries run in the schema {@code lake.test}.
 * The warehouse is temporary and goes when the runner is closed. Starting one takes seconds, so share it.
 */
public final class DeltaforgeQueryRunner
{
    public static final String CATALOG = "lake";
    public static final String SCHEMA = "test";

    private DeltaforgeQueryRunner() {}

    public static Builder builder()
    {
        return new Builder();
    }

    public static Path warehouse(QueryRunner runner)
    {
        return runner.getCoordinator().getBaseDataDir().resolve("warehouse");
    }

    public static Path tableDirectory(QueryRunner runner, String table)
    {
        return warehouse(runner).resolve(SCHEMA).resolve(table);
    }

    public static final class Builder
            extends DistributedQueryRunner.Builder<Builder>
    {
        // Background work would disturb the tests that count or fail requests
        private final Map<String, String> catalogProperties = new HashMap<>(Map.of("deltaforge.background.enabled", "false"));
        private List<TpchTable<?>> initialTables = List.of();
        private UnaryOperator<TrinoFileSystem> fileSystemWrapper = UnaryOperator.identity();

        private Builder()
        {
            super(testSessionBuilder().setCatalog(CATALOG).setSchema(SCHEMA).build());
            setWorkerCount(0);
        }

        public Builder addCatalogProperty(String key, String value)
        {
            catalogProperties.put(key, value);
            return this;
        }

        public Builder setInitialTables(List<TpchTable<?>> tables)
        {
            initialTables = List.copyOf(tables);
            return this;
        }

        /**
         * A test server starts two writers, so a small insert would give one file or two.
         */
        public Builder withOneWriter()
        {
            return amendSession(session -> session.setSystemProperty("task_min_writer_count", "1"));
        }

        /**
         * Lets a test watch storage, or make it fail.
         */
        public Builder wrapFileSystem(UnaryOperator<TrinoFileSystem> wrapper)
        {
            fileSystemWrapper = wrapper;
            return this;
        }

        @Override
        public DistributedQueryRunner build()
                throws Exception
        {
            DistributedQueryRunner runner = super.build();
            try {
                TrinoFileSystem fileSystem = fileSystemWrapper.apply(new DiskFileSystem(warehouse(runner)));
                Module storage = binder -> newOptionalBinder(binder, TrinoFileSystemFactory.class).setBinding().toInstance(_ -> fileSystem);
                runner.installPlugin(new Plugin()
                {
                    @Override
                    public Iterable<ConnectorFactory> getConnectorFactories()
                    {
                        return ImmutableList.of(new DeltaforgeConnectorFactory(storage));
                    }
                });
                catalogProperties.put("deltaforge.warehouse", warehouse(runner).toString());
                runner.createCatalog(CATALOG, "deltaforge", catalogProperties);
                runner.installPlugin(new TpchPlugin());
                runner.createCatalog("tpch", "tpch");
                runner.execute("CREATE SCHEMA " + SCHEMA);
                QueryAssertions.copyTpchTables(runner, "tpch", "tiny", initialTables);
                return runner;
            }
            catch (Throwable e) {
                closeAllSuppress(e, runner);
                throw e;
            }
        }
    }
}
