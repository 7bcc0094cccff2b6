package io.trino.plugin.deltaforge.catalog;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.storage.FileTree;
import io.trino.plugin.deltaforge.storage.ObjectStore;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.security.TrinoPrincipal;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.cache.SafeCaches.buildNonEvictableCacheWithWeakInvalidateAll;
import static io.trino.plugin.deltaforge.catalog.Catalog.isSameLocation;
import static io.trino.plugin.deltaforge.catalog.Locations.checkNoNestedTable;
import static io.trino.plugin.deltaforge.catalog.WarehouseTree.checkName;
import static io.trino.plugin.deltaforge.catalog.WarehouseTree.failure;
import static io.trino.plugin.deltaforge.catalog.WarehouseTree.sqlName;
import static io.trino.plugin.deltaforge.storage.FileTree.LOG;
import static io.trino.spi.StandardErrorCode.INVALID_SCHEMA_PROPERTY;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.SCHEMA_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

/**
 * A catalog that is only a directory: a schema is a directory in it, and a table is a directory in a schema that holds a log.
 */
final class Warehouse
        implements Catalog
{
    private static final Logger log = Logger.get(Warehouse.class);

    // Marks the tables that DROP may delete. Neither log clean-up nor vacuum, ours or Spark's, touches this
    // name, and it can be checked when the log is too damaged to read.
    private static final String OWNER_MARK = LOG + "/_created_by_deltaforge";

    private final WarehouseTree.Factory trees;
    private final Borrowers borrowers;
    private final Cache<SchemaTableName, Location> lastLocations = buildNonEvictableCacheWithWeakInvalidateAll(CacheBuilder.newBuilder().maximumSize(100_000).expireAfterWrite(Duration.ofMinutes(10)));

    @Inject
    Warehouse(WarehouseTree.Factory trees, Borrowers borrowers)
    {
        this.borrowers = requireNonNull(borrowers, "borrowers is null");
        this.trees = requireNonNull(trees, "trees is null");
    }

    @Override
    public List<String> listSchemas(ConnectorSession session)
    {
        return tree(session).schemas().map(WarehouseTree::sqlName).distinct().collect(toImmutableList());
    }

    @Override
    public boolean schemaExists(ConnectorSession session, String schema)
    {
        return tree(session).findSchema(schema).isPresent();
    }

    @Override
    public Optional<String> schemaLocation(ConnectorSession session, String schema)
    {
        return Optional.of(tree(session).schema(schema).toString());
    }

    @Override
    public void createSchema(ConnectorSession session, String schema, Optional<String> requestedLocation, TrinoPrincipal owner)
    {
        WarehouseTree tree = tree(session);
        Location location = freeSchemaLocation(tree, schema);
        if (requestedLocation.isPresent() && !isSameLocation(requestedLocation.get(), location)) {
            throw new TrinoException(INVALID_SCHEMA_PROPERTY, "Cannot create schema %s at %s: in a warehouse its name puts it at %s. Leave the location property out.".formatted(schema, requestedLocation.get(), location));
        }
        try {
            tree.directories().create(location);
        }
        catch (IOException e) {
            throw failure("create schema " + schema, e);
        }
    }

    @Override
    public void renameSchema(ConnectorSession session, String source, String target)
    {
        WarehouseTree tree = tree(session);
        Location from = tree.schema(source);
        Location to = freeSchemaLocation(tree, target);
        borrowers.checkCanMove(session, "schema " + source, source, names(source, tree.tables(from)), from);
        try {
            tree.directories().move(from, to);
        }
        catch (IOException e) {
            throw failure("rename schema " + source, e);
        }
    }

    @Override
    public void dropSchema(ConnectorSession session, String schema, boolean cascade)
    {
        WarehouseTree tree = tree(session);
        Location directory = tree.schema(schema);
        Set<Location> tables = cascade ? tree.tables(directory).collect(toImmutableSet()) : Set.of();
        List<SchemaTableName> views = cascade ? listViews(session, schema) : List.of();
        Set<String> viewFiles = views.stream().map(view -> WarehouseViews.DIRECTORY + "/" + view.getTableName()).collect(toImmutableSet());
        try {
            // Every check comes before the first deletion, so a refusal changes nothing
            for (Location table : tables) {
                checkDroppable(tree, new SchemaTableName(schema, sqlName(table)), table);
            }
            Optional<String> foreign = new FileTree(tree.fileSystem(), directory).find(path -> !path.equals(StoreDirectories.PLACEHOLDER) && !viewFiles.contains(path) && !tables.contains(directory.appendPath(path.split("/", 2)[0])));
            if (foreign.isPresent()) {
                throw new TrinoException(SCHEMA_NOT_EMPTY, "Cannot drop schema %s: %s holds %s, which this connector will not delete. Move or delete it first.".formatted(schema, directory, foreign.get()));
            }
            borrowers.checkCanDelete(session, "schema " + schema, names(schema, tables.stream()), tables);
            views.forEach(view -> dropView(session, view));
            for (Location table : tables) {
                deleteTable(tree.fileSystem(), table);
            }
            if (!tree.directories().deleteEmpty(directory)) {
                throw new TrinoException(SCHEMA_NOT_EMPTY, "Cannot drop schema %s: files were added to %s meanwhile".formatted(schema, directory));
            }
        }
        catch (IOException e) {
            throw failure("drop schema " + schema, e);
        }
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, String schema)
    {
        WarehouseTree tree = tree(session);
        return ImmutableList.copyOf(names(schema, tree.findSchema(schema).stream().flatMap(tree::tables)));
    }

    @Override
    public List<SchemaTableName> listPossibleTables(ConnectorSession session, String schema)
    {
        WarehouseTree tree = tree(session);
        return ImmutableList.copyOf(names(schema, tree.findSchema(schema).stream().flatMap(tree::children)));
    }

    @Override
    public Optional<Location> findTable(ConnectorSession session, SchemaTableName table)
    {
        WarehouseTree tree = tree(session);
        Optional<Location> location = tree.findSchema(table.getSchemaName()).flatMap(schema -> tree.findTable(schema, table.getTableName()));
        location.filter(ObjectStore::holds).ifPresent(found -> lastLocations.put(table, found));
        return location;
    }

    @Override
    public boolean isUnfinished(ConnectorSession session, Location location)
    {
        try {
            return Leftovers.findOtherFile(tree(session).fileSystem(), location).isEmpty();
        }
        catch (IOException e) {
            throw failure("list " + location, e);
        }
    }

    @Override
    public Optional<Location> recallTable(SchemaTableName table)
    {
        return Optional.ofNullable(lastLocations.getIfPresent(table));
    }

    @Override
    public Optional<CatalogSchemaTableName> redirectTable(ConnectorSession session, SchemaTableName table)
    {
        return Optional.empty();
    }

    @Override
    public Location newTableLocation(ConnectorSession session, SchemaTableName table, Optional<String> requestedLocation)
    {
        checkName(table.getTableName());
        WarehouseTree tree = tree(session);
        Location schema = tree.schema(table.getSchemaName());
        Location location = tree.findDirectory(schema, table.getTableName()).orElseGet(() -> schema.appendPath(table.getTableName()));
        if (requestedLocation.isPresent() && !isSameLocation(requestedLocation.get(), location)) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot create %s at %s: in a warehouse its name puts it at %s. Leave the location property out.".formatted(table, requestedLocation.get(), location));
        }
        if (findView(session, table).isPresent()) {
            throw new TrinoException(TABLE_ALREADY_EXISTS, "View already exists: '%s'".formatted(table));
        }
        try {
            // DROP would later delete whatever is there
            Leftovers.findOtherFile(tree.fileSystem(), location).ifPresent(file -> {
                throw new TrinoException(TABLE_ALREADY_EXISTS, "Cannot create %s: %s already holds %s. Choose another name, or empty the directory.".formatted(table, location, file));
            });
        }
        catch (IOException e) {
            throw failure("create table " + table, e);
        }
        return location;
    }

    @Override
    public void addTable(ConnectorSession session, SchemaTableName table, Location location, boolean locationRequested)
    {
        try {
            tree(session).fileSystem().newOutputFile(location.appendPath(OWNER_MARK)).createOrOverwrite(new byte[0]);
        }
        catch (IOException e) {
            // The table exists, so the statement has succeeded
            log.warn(e, "Cannot mark the new table %s as created here. DROP will refuse it until %s exists.", table, location.appendPath(OWNER_MARK));
        }
    }

    @Override
    public void releaseLocation(ConnectorSession session, Location location)
    {
        try {
            tree(session).directories().deleteEmpty(location);
        }
        catch (IOException e) {
            throw failure("remove " + location, e);
        }
    }

    @Override
    public void renameTable(ConnectorSession session, SchemaTableName source, SchemaTableName target)
    {
        Directories directories = tree(session).directories();
        Location from = findTable(session, source).orElseThrow(() -> new TableNotFoundException(source));
        Location to = newTableLocation(session, target, Optional.empty());
        borrowers.checkCanMove(session, source.toString(), source.getSchemaName(), Set.of(source), from);
        try {
            if (!directories.deleteEmpty(to)) {
                throw new TrinoException(TABLE_ALREADY_EXISTS, "Cannot rename %s: %s holds the files of a CREATE TABLE that has not finished. If it never will, create and drop %s first.".formatted(source, to, target));
            }
            directories.move(from, to);
        }
        catch (IOException e) {
            throw failure("rename table " + source, e);
        }
    }

    @Override
    public void dropTable(ConnectorSession session, SchemaTableName table)
    {
        WarehouseTree tree = tree(session);
        Location location = findTable(session, table).orElseThrow(() -> new TableNotFoundException(table));
        try {
            checkDroppable(tree, table, location);
            borrowers.checkCanDelete(session, table.toString(), Set.of(table), List.of(location));
            deleteTable(tree.fileSystem(), location);
        }
        catch (IOException e) {
            throw failure("drop table " + table, e);
        }
    }

    @Override
    public Registry registry()
    {
        throw new TrinoException(NOT_SUPPORTED, "A warehouse registers no tables: a table's directory is its name. Move the directory into or out of its schema's.");
    }

    @Override
    public void forget(SchemaTableName table)
    {
        lastLocations.asMap().remove(table);
    }

    @Override
    public void forgetAll()
    {
        lastLocations.invalidateAll();
    }

    @Override
    public List<SchemaTableName> listViews(ConnectorSession session, String schema)
    {
        return views(session).list(schema);
    }

    @Override
    public Optional<ConnectorViewDefinition> findView(ConnectorSession session, SchemaTableName view)
    {
        return views(session).find(view);
    }

    @Override
    public void createView(ConnectorSession session, SchemaTableName view, ConnectorViewDefinition definition, boolean replace)
    {
        views(session).create(view, definition, replace);
    }

    @Override
    public void renameView(ConnectorSession session, SchemaTableName source, SchemaTableName target)
    {
        views(session).rename(source, target);
    }

    @Override
    public void dropView(ConnectorSession session, SchemaTableName view)
    {
        views(session).drop(view);
    }

    private WarehouseTree tree(ConnectorSession session)
    {
        return trees.create(session);
    }

    private WarehouseViews views(ConnectorSession session)
    {
        return new WarehouseViews(tree(session));
    }

    private static Location freeSchemaLocation(WarehouseTree tree, String schema)
    {
        checkName(schema);
        tree.findDirectory(tree.root(), schema).ifPresent(directory -> {
            throw new TrinoException(SCHEMA_ALREADY_EXISTS, "Cannot create schema %s: %s already exists".formatted(schema, directory));
        });
        return tree.root().appendPath(schema);
    }

    private static void checkDroppable(WarehouseTree tree, SchemaTableName table, Location location)
            throws IOException
    {
        if (!tree.fileSystem().newInputFile(location.appendPath(OWNER_MARK)).exists()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot drop %s: this connector did not create it, and dropping would delete its files. Move or delete %s yourself.".formatted(table, location));
        }
        checkNoNestedTable(tree.fileSystem(), table, location);
    }

    private static void deleteTable(TrinoFileSystem fileSystem, Location location)
            throws IOException
    {
        // The mark goes last, so an interrupted DROP can be run again
        new FileTree(fileSystem, location).delete(not(OWNER_MARK::equals));
        fileSystem.deleteDirectory(location);
    }

    private static Set<SchemaTableName> names(String schema, Stream<Location> tables)
    {
        return tables.map(table -> new SchemaTableName(schema, sqlName(table))).collect(toImmutableSet());
    }
}
