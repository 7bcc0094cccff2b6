package io.trino.plugin.deltaforge;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.trino.plugin.deltaforge.analyze.Analyze;
import io.trino.plugin.deltaforge.analyze.Estimates;
import io.trino.plugin.deltaforge.background.Background;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.change.ChangeScan;
import io.trino.plugin.deltaforge.change.RowAddress;
import io.trino.plugin.deltaforge.change.RowChanges;
import io.trino.plugin.deltaforge.ddl.CreateTable;
import io.trino.plugin.deltaforge.ddl.CreateTableHandle;
import io.trino.plugin.deltaforge.ddl.Insert;
import io.trino.plugin.deltaforge.ddl.TableDescriber;
import io.trino.plugin.deltaforge.ddl.TableListing;
import io.trino.plugin.deltaforge.inspect.MetadataTables;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.maintenance.OptimizeStatement;
import io.trino.plugin.deltaforge.maintenance.RewriteColumn;
import io.trino.plugin.deltaforge.maintenance.RewriteScan;
import io.trino.plugin.deltaforge.scan.HeldTables;
import io.trino.plugin.deltaforge.scan.PartitionFilterRule;
import io.trino.plugin.deltaforge.scan.PinnedSnapshots;
import io.trino.plugin.deltaforge.scan.Pushdown;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.scan.ScanHandle;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.plugin.deltaforge.schema.DeltaTypes;
import io.trino.plugin.deltaforge.security.ColumnPrivacy;
import io.trino.plugin.deltaforge.write.WriteHandle;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.connector.WriterScalingOptions;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.statistics.TableStatistics;
import io.trino.spi.type.Type;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * One transaction's view of the catalog. It translates Trino's calls and holds no logic of its own.
 */
final class DeltaforgeMetadata
        implements AlterMetadata,
                   AnalyzeMetadata,
                   NamespaceMetadata,
                   RowChangeMetadata
{
    // A sink uses all cores by itself, and one makes fewer and better clustered files than several
    private static final WriterScalingOptions ONE_SINK_PER_NODE = new WriterScalingOptions(true, false);

    private final Catalog catalog;
    private final PinnedSnapshots snapshots;
    private final SqlTypes types;
    private final TableDescriber describer;
    private final TableListing listing;
    private final CreateTable createTable;
    private final Insert insert;
    private final RowChanges changes;
    private final OptimizeStatement optimize;
    private final MetadataTables metadataTables;
    private final Analyze analyze;
    private final Estimates estimates;
    private final ColumnPrivacy privacy;
    private final Background background;

    @Inject
    DeltaforgeMetadata(Catalog catalog, PinnedSnapshots snapshots, SqlTypes types, TableDescriber describer, TableListing listing, CreateTable createTable, Insert insert, RowChanges changes, OptimizeStatement optimize, MetadataTables metadataTables, Analyze analyze, Estimates estimates, ColumnPrivacy privacy, Background background)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.snapshots = requireNonNull(snapshots, "snapshots is null");
        this.types = requireNonNull(types, "types is null");
        this.describer = requireNonNull(describer, "describer is null");
        this.listing = requireNonNull(listing, "listing is null");
        this.createTable = requireNonNull(createTable, "createTable is null");
        this.insert = requireNonNull(insert, "insert is null");
        this.changes = requireNonNull(changes, "changes is null");
        this.optimize = requireNonNull(optimize, "optimize is null");
        this.metadataTables = requireNonNull(metadataTables, "metadataTables is null");
        this.analyze = requireNonNull(analyze, "analyze is null");
        this.estimates = requireNonNull(estimates, "estimates is null");
        this.privacy = requireNonNull(privacy, "privacy is null");
        this.background = requireNonNull(background, "background is null");
    }

    @Override
    public Analyze analyze()
    {
        return analyze;
    }

    @Override
    public Background background()
    {
        return background;
    }

    @Override
    public HeldTables held()
    {
        return snapshots.held();
    }

    @Override
    public Catalog catalog()
    {
        return catalog;
    }

    @Override
    public RowChanges changes()
    {
        return changes;
    }

    @Override
    public TableListing listing()
    {
        return listing;
    }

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

    @Override
    public void createTable(ConnectorSession session, ConnectorTableMetadata table, SaveMode saveMode)
    {
        WriteTarget created = createTable.createEmpty(session, table, saveMode == SaveMode.REPLACE ? existing(session, table) : Optional.empty());
        analyze.finishCreate(session, created, List.of());
        background.notice(table.getTable(), created.definition());
    }

    @Override
    public ConnectorOutputTableHandle beginCreateTable(ConnectorSession session, ConnectorTableMetadata table, Optional<ConnectorTableLayout> layout, RetryMode retryMode, boolean replace)
    {
        return new CreateTableHandle(analyze.beginCreate(session, createTable.begin(session, table, replace ? existing(session, table) : Optional.empty())));
    }

    @Override
    public Optional<ConnectorOutputMetadata> finishCreateTable(ConnectorSession session, ConnectorOutputTableHandle table, Collection<Slice> fragments, Collection<ComputedStatistics> computedStatistics)
    {
        background.notice(createTable.finish(fragments), ((WriteHandle) table).target().definition());
        analyze.finishCreate(session, ((WriteHandle) table).target(), fragments);
        return Optional.empty();
    }

    @Override
    public ConnectorInsertTableHandle beginInsert(ConnectorSession session, ConnectorTableHandle table, List<ColumnHandle> columns, RetryMode retryMode)
    {
        held().beginAppend(snapshot(table));
        return analyze.beginInsert(session, insert.begin(session, snapshot(table)), snapshot(table));
    }

    @Override
    public Optional<ConnectorOutputMetadata> finishInsert(
            ConnectorSession session,
            ConnectorInsertTableHandle table,
            List<ConnectorTableHandle> sourceTables,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> computedStatistics)
    {
        insert.finish(session, sourceTables, fragments);
        analyze.finishInsert(session, ((WriteHandle) table).target(), fragments);
        return Optional.empty();
    }

    @Override
    public WriterScalingOptions getNewTableWriterScalingOptions(ConnectorSession session, SchemaTableName tableName, Map<String, Object> tableProperties)
    {
        return ONE_SINK_PER_NODE;
    }

    @Override
    public WriterScalingOptions getInsertWriterScalingOptions(ConnectorSession session, ConnectorTableHandle table)
    {
        return ONE_SINK_PER_NODE;
    }

    @Override
    public Optional<ConnectorTableExecuteHandle> getTableHandleForExecute(
            ConnectorSession session,
            ConnectorAccessControl accessControl,
            ConnectorTableHandle table,
            String procedureName,
            Map<String, Object> arguments,
            RetryMode retryMode)
    {
        held().keep(snapshot(table));
        return Optional.of(optimize.prepare(session, accessControl, scan(table), snapshot(table), arguments, retryMode));
    }

    @Override
    public Set<ColumnHandle> getColumnHandlesForTableExecute(ConnectorSession session, ConnectorTableHandle table, ConnectorTableExecuteHandle execute)
    {
        return optimize.columns();
    }

    @Override
    public Optional<ConnectorTableLayout> getLayoutForTableExecute(ConnectorSession session, ConnectorTableExecuteHandle execute)
    {
        return Optional.of(optimize.layout());
    }

    @Override
    public BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> beginTableExecute(ConnectorSession session, ConnectorTableExecuteHandle execute, ConnectorTableHandle source)
    {
        return optimize.begin(session, source);
    }

    @Override
    public Map<String, Long> finishTableExecute(ConnectorSession session, ConnectorTableExecuteHandle execute, Collection<Slice> fragments, List<Object> splitsInfo)
    {
        return optimize.finish(session, fragments, splitsInfo);
    }

    @Override
    public Optional<ConnectorTableHandle> applyPartitioning(ConnectorSession session, ConnectorTableHandle table, Optional<ConnectorPartitioningHandle> partitioning, List<ColumnHandle> columns)
    {
        return optimize.scan(session, table).flatMap(rewrite -> rewrite.applyPartitioning(partitioning));
    }

    @Override
    public ConnectorTableProperties getTableProperties(ConnectorSession session, ConnectorTableHandle table)
    {
        return table instanceof RewriteScan rewrite ? rewrite.properties() : Pushdown.properties(scan(table));
    }

    @Override
    public TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle table)
    {
        return estimates.get(session, snapshot(table), scan(table));
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(ConnectorSession session, ConnectorTableHandle table, Constraint constraint)
    {
        return optimize.scan(session, table)
                .map(rewrite -> rewrite.applyFilter(constraint))
                .orElseGet(() -> PartitionFilterRule.noteFilter(session, scan(table), constraint)
                        .or(() -> Pushdown.applyFilter(session, scan(table), constraint).map(pushed -> changes.enforceIfProven(snapshot(table), constraint, pushed))));
    }

    @Override
    public void validateScan(ConnectorSession session, ConnectorTableHandle table)
    {
        queryScan(session, table).ifPresent(scan -> PartitionFilterRule.check(session, scan, snapshot(table).definition()));
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(ConnectorSession session, ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments)
    {
        return queryScan(session, table).flatMap(scan -> Pushdown.applyProjection(session, types, scan, projections, assignments));
    }

    @Override
    public Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(ConnectorSession session, ConnectorTableHandle table, long limit)
    {
        return queryScan(session, table).flatMap(scan -> Pushdown.applyLimit(session, scan, limit));
    }

    @Override
    public Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(ConnectorSession session, ConnectorTableHandle table, long count, List<SortItem> sortItems, Map<String, ColumnHandle> assignments)
    {
        return queryScan(session, table).flatMap(scan -> Pushdown.applyTopN(session, scan, count, sortItems, assignments));
    }

    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets)
    {
        return queryScan(session, table).flatMap(scan -> Pushdown.applyAggregation(session, snapshot(table), scan, aggregates, assignments, groupingSets));
    }

    @Override
    public Snapshot snapshot(ConnectorTableHandle table)
    {
        return snapshots.get(scan(table));
    }

    OptimizeStatement optimize()
    {
        return optimize;
    }

    void rollback()
    {
        createTable.rollback();
    }

    private Optional<Snapshot> existing(ConnectorSession session, ConnectorTableMetadata table)
    {
        Optional<Snapshot> replaced = snapshots.pinLatest(session, table.getTable()).map(snapshots::get);
        replaced.ifPresent(held()::keep);
        return replaced;
    }

    /**
     * Empty for the scan of an optimize, which must return every row.
     */
    private Optional<ScanHandle> queryScan(ConnectorSession session, ConnectorTableHandle table)
    {
        return optimize.scan(session, table).isPresent() ? Optional.empty() : Optional.of(scan(table));
    }

    private static ScanHandle scan(ConnectorTableHandle table)
    {
        return switch (table) {
            case UnreadableTable unreadable -> throw unreadable.failure();
            case RewriteScan rewrite -> rewrite.table();
            case ChangeScan change -> change.table();
            default -> (ScanHandle) table;
        };
    }
}
