package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableSet;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.SchemaTableName;
import jakarta.annotation.PreDestroy;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static io.trino.plugin.base.util.ExecutorUtil.processWithAdditionalThreads;
import static io.trino.spi.StandardErrorCode.GENERIC_INTERNAL_ERROR;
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

    public List<SchemaTableName> tables(ConnectorSession session, Optional<String> schema)
    {
        return schema.map(List::of).orElseGet(() -> catalog.listSchemas(session)).stream()
                .flatMap(name -> catalog.listTables(session, name).stream())
                .collect(toImmutableList());
    }

    public Iterator<RelationColumnsMetadata> columns(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return describe(session, schema, filter, (name, table) -> RelationColumnsMetadata.forTable(name, describer.columns(table)));
    }

    public Iterator<RelationCommentMetadata> comments(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return describe(session, schema, filter, (name, table) -> RelationCommentMetadata.forRelation(name, table.metadata().description()));
    }

    private <T> Iterator<T> describe(ConnectorSession session, Optional<String> schema, UnaryOperator<Set<SchemaTableName>> filter, BiFunction<SchemaTableName, TableDefinition, T> description)
    {
        List<Callable<Optional<T>>> tasks = filter.apply(ImmutableSet.copyOf(tables(session, schema))).stream()
                .<Callable<Optional<T>>>map(name -> () -> tryDescribe(session, name, description))
                .toList();
        try {
            return processWithAdditionalThreads(tasks, executor).stream().flatMap(Optional::stream).iterator();
        }
        catch (ExecutionException e) {
            throw new TrinoException(GENERIC_INTERNAL_ERROR, "Cannot list tables: " + e.getCause(), e.getCause());
        }
    }

    private <T> Optional<T> tryDescribe(ConnectorSession session, SchemaTableName name, BiFunction<SchemaTableName, TableDefinition, T> description)
    {
        try {
            return catalog.findTable(session, name)
                    .map(location -> description.apply(name, logs.open(fileSystems.create(session), location).latest().definition()));
        }
        catch (RuntimeException e) {
            log.warn("Leaving %s out of a listing: %s", name, e);
            return Optional.empty();
        }
    }
}
