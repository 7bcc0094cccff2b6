package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.airlift.stats.Distribution;
import io.trino.plugin.base.classloader.ClassLoaderSafeSystemTable;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.procedure.TableRights;
import io.trino.plugin.deltaforge.scan.PinnedSnapshots;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

import static java.util.Objects.requireNonNull;

/**
 * Finds tables such as {@code "orders$files"}. One instance serves one transaction.
 */
public final class MetadataTables
{
    private static final Map<String, Function<Snapshot, MetadataTable<?>>> BY_SUFFIX = ImmutableMap.of(
            "$detail", DetailTable::new,
            "$files", FilesTable::new,
            "$history", HistoryTable::new,
            "$properties", PropertiesTable::new,
            "$partitions", PartitionsTable::new,
            "$clustering", ClusteringTable::new);

    private final Catalog catalog;
    private final ProcedureTables tables;
    // The engine asks many times for each query
    private final Map<SchemaTableName, Optional<SystemTable>> found = new ConcurrentHashMap<>();

    @Inject
    MetadataTables(Catalog catalog, ProcedureTables tables)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.tables = requireNonNull(tables, "tables is null");
    }

    public Optional<SystemTable> find(ConnectorSession session, PinnedSnapshots snapshots, SchemaTableName name)
    {
        int dollar = name.getTableName().lastIndexOf('$');
        Function<Snapshot, MetadataTable<?>> report = dollar > 0 ? BY_SUFFIX.get(name.getTableName().substring(dollar)) : null;
        if (report == null) {
            return Optional.empty();
        }
        return found.computeIfAbsent(name, _ -> {
            // A real table of this name comes first, or nothing could reach its rows
            if (catalog.findTable(session, name).isPresent()) {
                return Optional.empty();
            }
            SchemaTableName table = new SchemaTableName(name.getSchemaName(), name.getTableName().substring(0, dollar));
            return snapshots.pinLatest(session, table).map(handle -> new ClassLoaderSafeSystemTable(
                    new ReportTable(name, report.apply(snapshots.get(handle)), accessControl -> tables.rights(accessControl, table)),
                    getClass().getClassLoader()));
        });
    }

    private record ReportTable(SchemaTableName name, MetadataTable<?> report, Function<ConnectorAccessControl, TableRights> rightsOnTable)
            implements SystemTable
    {
        @Override
        public Distribution getDistribution()
        {
            return Distribution.SINGLE_COORDINATOR;
        }

        @Override
        public ConnectorTableMetadata getTableMetadata()
        {
            return Column.describe(name, report.columns());
        }

        @Override
        public ConnectorPageSource pageSource(ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint, ConnectorAccessControl accessControl)
        {
            TableRights rights = rightsOnTable.apply(accessControl);
            rights.checkCanQuery();
            return new MetadataPageSource<>(report, rights, constraint);
        }
    }
}
