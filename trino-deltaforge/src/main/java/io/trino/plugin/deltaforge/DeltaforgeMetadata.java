package io.trino.plugin.deltaforge;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.trino.plugin.deltaforge.analyze.Analyze;
import io.trino.plugin.deltaforge.analyze.Estimates;
import io.trino.plugin.deltaforge.background.Background;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.change.RowAddress;
import io.trino.plugin.deltaforge.change.RowChanges;
import io.trino.plugin.deltaforge.ddl.CreateTable;
import io.trino.plugin.deltaforge.ddl.Insert;
import io.trino.plugin.deltaforge.ddl.TableDescriber;
import io.trino.plugin.deltaforge.ddl.TableListing;
import io.trino.plugin.deltaforge.inspect.MetadataTables;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.optimize.OptimizeStatement;
import io.trino.plugin.deltaforge.optimize.RewriteColumn;
import io.trino.plugin.deltaforge.scan.PinnedSnapshots;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.plugin.deltaforge.schema.DeltaTypes;
import io.trino.plugin.deltaforge.security.ColumnPrivacy;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.type.Type;

import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

/**
 * One transaction's view of the catalog. It finds and describes tables, and each interface takes the calls of one kind of
 * statement. All only translate Trino's calls and hand them on.
 */
record DeltaforgeMetadata(
        Catalog catalog,
        PinnedSnapshots snapshots,
        SqlTypes types,
        TableDescriber describer,
        TableListing listing,
        CreateTable createTable,
        Insert insert,
        RowChanges changes,
        OptimizeStatement optimize,
        MetadataTables metadataTables,
        Analyze analyze,
        Estimates estimates,
        ColumnPrivacy privacy,
        Background background)
        implements AlterMetadata,
                   AnalyzeMetadata,
                   NamespaceMetadata,
                   OptimizeMetadata,
                   RowChangeMetadata,
                   ScanMetadata,
                   WriteMetadata
{
    @Inject
    DeltaforgeMetadata {}

    @Override
    public ConnectorTableHandle getTableHandle(ConnectorSession session, SchemaTableName tableName, Optional<ConnectorTableVersion> startVersion, Optional<ConnectorTableVersion> endVersion)
    {
        if (startVersion.isPresent()) {
            throw new TrinoException(NOT_SUPPORTED, "Read table with start version is not supported");
        }
        if (endVersion.isPresent()) {
            return snapshots.pinVersion(session, tableName, endVersion.get()).orElse(null);
        }
        try {
            Optional<ScanHandle> table = snapshots.pinLatest(session, tableName);
            table.ifPresent(found -> background.notice(tableName, snapshot(found).definition()));
            return table.orElse(null);
        }
        catch (TrinoException e) {
            // If the failure is the catalog's, it comes again here, and must not pass for a table that exists
            return catalog.findTable(session, tableName).map(_ -> new UnreadableTable(tableName, e)).orElse(null);
        }
    }

    @Override
    public Optional<ConnectorViewDefinition> getView(ConnectorSession session, SchemaTableName viewName)
    {
        // The engine asks this before every use of a table
        return snapshots.isKnownTable(session, viewName) ? Optional.empty() : catalog.findView(session, viewName);
    }

    @Override
    public Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName tableName)
    {
        return redirectTable(session, tableName).isPresent() ? Optional.empty() : metadataTables.find(session, snapshots, tableName);
    }

    @Override
    public SchemaTableName getTableName(ConnectorSession session, ConnectorTableHandle table)
    {
        return table instanceof UnreadableTable unreadable ? unreadable.name() : scan(table).name();
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle table)
    {
        return RewriteColumn.addTo(describer.table(scan(table).name(), snapshot(table)), snapshot(table).definition());
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle table)
    {
        TableDefinition definition = snapshot(table).definition();
        ImmutableMap.Builder<String, ColumnHandle> columns = ImmutableMap.builder();
        privacy.columns(session, scan(table).name(), definition).forEach(column -> columns.put(column.name().toLowerCase(ENGLISH), column));
        RewriteColumn.of(definition).forEach(column -> columns.put(column.name(), column));
        return columns.buildOrThrow();
    }

    @Override
    public ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column)
    {
        return switch (column) {
            case RewriteColumn rewrite -> rewrite.metadata(snapshot(table).definition());
            case RowAddress address -> address.metadata();
            default -> describer.column(session, (ScanColumn) column);
        };
    }

    @Override
    public Optional<Type> getSupportedType(ConnectorSession session, Map<String, Object> tableProperties, Type type)
    {
        return DeltaTypes.find(type).map(types::of);
    }
}
