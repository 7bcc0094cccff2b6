package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.SchemaTableName;
import jakarta.annotation.PreDestroy;

import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.UnaryOperator;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static io.trino.plugin.base.util.ExecutorUtil.processWithAdditionalThreads;
import static io.trino.spi.StandardErrorCode.GENERIC_INTERNAL_ERROR;
import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.Executors.newFixedThreadPool;

/**
 * Lists many tables at once. It reads only the logs that the engine's filter leaves, and passes over those that cannot be read.
 */
public final class TableListing
{
    private static final Logger log = Logger.get(TableListing.class);

    private final Catalog catalog;
    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final TableDescriber describer;
    private final ExecutorService executor;

    @Inject
    TableListing(Catalog catalog, TrinoFileSystemFactory fileSystems, TableLogs logs, TableDescriber describer, ListingConfig config)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
        this.describer = requireNonNull(describer, "describer is null");
        this.executor = newFixedThreadPool(config.getParallelism(), daemonThreadsNamed("deltaforge-listing-%s"));
    }

    @PreDestroy
    public void shutdown()
    {
        executor.shutdownNow();
    }

    /**
     * Tables and views.
     */
    public List<SchemaTableName> relations(ConnectorSession session, Optional<String> schema)
    {
        return list(session, schema, name -> Sets.union(ImmutableSet.copyOf(catalog.listTables(session, name)), ImmutableSet.copyOf(catalog.listViews(session, name))));
    }

    public List<SchemaTableName> views(ConnectorSession session, Optional<String> schema)
    {
        return list(session, schema, name -> catalog.listViews(session, name));
    }

    public Map<SchemaTableName, ConnectorViewDefinition> viewDefinitions(ConnectorSession session, Optional<String> schema)
    {
        return ImmutableMap.copyOf(describeEach(views(session, schema), name -> catalog.findView(session, name).map(view -> Map.entry(name, view))));
    }

    public Iterator<RelationColumnsMetadata> columns(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return describeEach(filter.apply(ImmutableSet.copyOf(relations(session, schema))), name -> catalog.redirectTable(session, name)
                .map(_ -> RelationColumnsMetadata.forRedirectedTable(name))
                .or(() -> definition(session, name).map(table -> RelationColumnsMetadata.forTable(name, describer.columns(table))))
                .or(() -> catalog.findView(session, name).map(view -> RelationColumnsMetadata.forView(name, view.getColumns()))))
                .iterator();
    }

    public Iterator<RelationCommentMetadata> comments(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return describeEach(filter.apply(ImmutableSet.copyOf(relations(session, schema))), name -> catalog.redirectTable(session, name)
                .map(_ -> RelationCommentMetadata.forRedirectedTable(name))
                .or(() -> definition(session, name).map(table -> RelationCommentMetadata.forRelation(name, table.metadata().description())))
                .or(() -> catalog.findView(session, name).map(view -> RelationCommentMetadata.forRelation(name, view.getComment()))))
                .iterator();
    }

    private List<SchemaTableName> list(ConnectorSession session, Optional<String> schema, Function<String, Collection<SchemaTableName>> inSchema)
    {
        return schema.map(List::of).orElseGet(() -> catalog.listSchemas(session)).stream()
                .flatMap(name -> inSchema.apply(name).stream())
                .collect(toImmutableList());
    }

    private Optional<TableDefinition> definition(ConnectorSession session, SchemaTableName name)
    {
        return catalog.findTable(session, name).map(location -> logs.open(fileSystems.create(session), location).latest().definition());
    }

    private <T> List<T> describeEach(Collection<SchemaTableName> names, Function<SchemaTableName, Optional<T>> description)
    {
        List<Callable<Optional<T>>> tasks = names.stream()
                .<Callable<Optional<T>>>map(name -> () -> tryDescribe(name, description))
                .toList();
        try {
            return processWithAdditionalThreads(tasks, executor).stream().flatMap(Optional::stream).collect(toImmutableList());
        }
        catch (ExecutionException e) {
            throw new TrinoException(GENERIC_INTERNAL_ERROR, "Cannot list tables: " + e.getCause(), e.getCause());
        }
    }

    private static <T> Optional<T> tryDescribe(SchemaTableName name, Function<SchemaTableName, Optional<T>> description)
    {
        try {
            return description.apply(name);
        }
        catch (RuntimeException e) {
            // A metastore holds tables of other formats as a matter of course
            if (!(e instanceof TrinoException failure && failure.getErrorCode().equals(UNSUPPORTED_TABLE_TYPE.toErrorCode()))) {
                log.warn("Leaving %s out of a listing: %s", name, e);
            }
            return Optional.empty();
        }
    }
}
