package io.trino.plugin.deltaforge.catalog;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.inject.Inject;
import io.trino.filesystem.Location;
import io.trino.metastore.Database;
import io.trino.metastore.Table;
import io.trino.metastore.TableInfo;
import io.trino.plugin.hive.TableType;
import io.trino.plugin.hive.metastore.MetastoreTypeConfig;
import io.trino.plugin.hive.metastore.MetastoreTypeConfig.MetastoreType;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.security.TrinoPrincipal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.metastore.TableInfo.ExtendedRelationType.TRINO_VIEW;
import static io.trino.plugin.hive.HiveErrorCode.HIVE_INVALID_METADATA;
import static io.trino.plugin.hive.HiveMetadata.TRINO_QUERY_ID_NAME;
import static io.trino.plugin.hive.TableType.EXTERNAL_TABLE;
import static io.trino.plugin.hive.TableType.MANAGED_TABLE;
import static io.trino.plugin.hive.ViewReaderUtil.isSomeKindOfAView;
import static io.trino.plugin.hive.ViewReaderUtil.isTrinoView;
import static io.trino.plugin.hive.metastore.MetastoreUtil.buildInitialPrivilegeSet;
import static io.trino.plugin.hive.util.HiveUtil.SPARK_TABLE_PROVIDER_KEY;
import static io.trino.plugin.hive.util.HiveUtil.escapeTableName;
import static io.trino.plugin.hive.util.HiveUtil.isHiveSystemSchema;
import static io.trino.spi.StandardErrorCode.INVALID_SCHEMA_PROPERTY;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.UUID.randomUUID;
import static java.util.function.Predicate.not;

/**
 * A catalog in a Hive metastore or Glue, which it shares with other engines and other table formats.
 */
final class MetastoreCatalog
        implements Catalog, Registry
{
    // Glue compares the provider exactly
    private static final Set<String> DELTA_PROVIDERS = ImmutableSet.of("delta", "Delta", "DELTA");

    private final Metastore metastore;
    private final MetastoreDirectories directories;
    private final MetastoreViews views;
    private final Borrowers borrowers;
    private final MetastoreType type;
    private final Optional<String> hiveCatalog;
    private final boolean uniqueTableLocation;
    private final boolean hideOtherTables;

    @Inject
    MetastoreCatalog(Metastore metastore, MetastoreDirectories directories, MetastoreViews views, Borrowers borrowers, MetastoreTypeConfig typeConfig, MetastoreConfig config)
    {
        this.metastore = requireNonNull(metastore, "metastore is null");
        this.directories = requireNonNull(directories, "directories is null");
        this.views = requireNonNull(views, "views is null");
        this.borrowers = requireNonNull(borrowers, "borrowers is null");
        type = typeConfig.getMetastoreType();
        hiveCatalog = config.getHiveCatalogName().map(name -> name.toLowerCase(ENGLISH));
        uniqueTableLocation = config.isUniqueTableLocation();
        hideOtherTables = config.isHideOtherTables();
    }

    @Override
    public List<String> listSchemas(ConnectorSession session)
    {
        return metastore.client(session).getAllDatabases().stream()
                .map(schema -> schema.toLowerCase(ENGLISH))
                .filter(schema -> !isHiveSystemSchema(schema))
                .collect(toImmutableList());
    }

    @Override
    public boolean schemaExists(ConnectorSession session, String schema)
    {
        return findDatabase(session, schema).isPresent();
    }

    @Override
    public Optional<String> schemaLocation(ConnectorSession session, String schema)
    {
        return database(session, schema).getLocation().filter(not(String::isEmpty));
    }

    @Override
    public void createSchema(ConnectorSession session, String schema, Optional<String> requestedLocation, TrinoPrincipal owner)
    {
        if (isHiveSystemSchema(schema)) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot create schema %s: Hive keeps that name for itself".formatted(schema));
        }
        Optional<Location> location = requestedLocation.map(text -> Locations.parse(text, INVALID_SCHEMA_PROPERTY, "The location"));
        location.ifPresent(directory -> directories.checkReachable(session, directory));
        metastore.client(session).createDatabase(Database.builder()
                .setDatabaseName(schema)
                .setLocation(location.map(Location::toString))
                .setOwnerType(Optional.of(owner.getType()))
                .setOwnerName(Optional.of(owner.getName()))
                .setParameters(ImmutableMap.of(TRINO_QUERY_ID_NAME, session.getQueryId()))
                .build());
    }

    @Override
    public void renameSchema(ConnectorSession session, String source, String target)
    {
        throw new TrinoException(NOT_SUPPORTED, "Cannot rename schema %s: neither Hive nor Glue can. Create %s and move the tables.".formatted(source, target));
    }

    @Override
    public void dropSchema(ConnectorSession session, String schema, boolean cascade)
    {
        metastore.forgetAll();
        Optional<Location> schemaDirectory = usableSchemaDirectory(session, schema);

        // Glue would delete whatever entries are left. Every check comes before the first deletion, so a refusal changes nothing.
        Map<SchemaTableName, Optional<Location>> contents = new LinkedHashMap<>();
        for (TableInfo listed : metastore.client(session).getTables(schema)) {
            SchemaTableName name = listed.tableName();
            if (!cascade) {
                throw new TrinoException(SCHEMA_NOT_EMPTY, "Cannot drop schema %s: it holds %s".formatted(schema, name));
            }
            metastore.currentEntry(session, name).ifPresent(entry -> {
                if (!isTrinoView(entry) && !TableEntry.isDelta(entry)) {
                    throw new TrinoException(SCHEMA_NOT_EMPTY, "Cannot drop schema %s: %s is neither a Delta Lake table nor a Trino view. Drop it first, through a catalog for its format.".formatted(schema, name));
                }
                contents.put(name, isTrinoView(entry) ? Optional.empty() : directories.toDelete(session, new TableEntry(entry), schemaDirectory));
            });
        }
        borrowers.checkCanDelete(session, "schema " + schema, contents.keySet(), contents.values().stream().flatMap(Optional::stream).toList());
        contents.forEach((name, directory) -> drop(session, name, directory));
        metastore.client(session).dropDatabase(schema, false);
        schemaDirectory.ifPresent(directory -> directories.deleteIfEmpty(session, directory));
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, String schema)
    {
        if (hideOtherTables) {
            return metastore.client(session).getTableNamesWithParameters(schema, SPARK_TABLE_PROVIDER_KEY, DELTA_PROVIDERS).stream()
                    .map(table -> new SchemaTableName(schema, table))
                    .collect(toImmutableList());
        }
        return metastore.list(session, schema).stream().filter(not(MetastoreCatalog::isView)).map(TableInfo::tableName).collect(toImmutableList());
    }

    @Override
    public Optional<Location> findTable(ConnectorSession session, SchemaTableName table)
    {
        return asTable(metastore.entry(session, table)).map(TableEntry::location);
    }

    @Override
    public boolean isUnfinished(ConnectorSession session, Location location)
    {
        // The entry is made last
        return false;
    }

    @Override
    public Optional<Location> recallTable(SchemaTableName table)
    {
        // A table that has lost its name keeps its log
        return Optional.empty();
    }

    @Override
    public Optional<CatalogSchemaTableName> redirectTable(ConnectorSession session, SchemaTableName table)
    {
        return hiveCatalog
                .filter(_ -> metastore.entry(session, table)
                        .or(() -> ownerOfMetadataTable(table).flatMap(owner -> metastore.entry(session, owner)))
                        .filter(entry -> !isSomeKindOfAView(entry) && !TableEntry.isDelta(entry))
                        .isPresent())
                .map(catalog -> new CatalogSchemaTableName(catalog, table));
    }

    @Override
    public Location newTableLocation(ConnectorSession session, SchemaTableName table, Optional<String> requestedLocation)
    {
        checkNameIsFree(session, table);
        Location location = requestedLocation.map(text -> Locations.parse(text, INVALID_TABLE_PROPERTY, "The location")).orElseGet(() -> managedLocation(session, table));
        directories.checkFree(session, table, location, usableSchemaDirectory(session, table.getSchemaName()));
        return location;
    }

    @Override
    public void addTable(ConnectorSession session, SchemaTableName table, Location location, boolean locationRequested)
    {
        try {
            createEntry(session, table, location, locationRequested ? EXTERNAL_TABLE : MANAGED_TABLE);
        }
        catch (TrinoException e) {
            // The files stay, since a request that seemed to fail may have made the entry
            throw new TrinoException(e::getErrorCode, "Cannot enter %s in the metastore: %s. The table is complete at %s: give it a name with system.register_table, or delete it.".formatted(table, e.getMessage(), location), e);
        }
    }

    @Override
    public void releaseLocation(ConnectorSession session, Location location)
    {
        directories.deleteIfEmpty(session, location);
    }

    @Override
    public void renameTable(ConnectorSession session, SchemaTableName source, SchemaTableName target)
    {
        TableEntry entry = currentTable(session, source);
        boolean mayMove = switch (type) {
            case GLUE -> false;
            case THRIFT -> entry.mayFollowName();
            case FILE -> true;
        };
        if (mayMove) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot rename %s: the metastore may move its directory, and commits could be lost on the way. Use system.unregister_table, then system.register_table with the location %s.".formatted(source, entry.location()));
        }
        rename(session, source, target);
    }

    @Override
    public void dropTable(ConnectorSession session, SchemaTableName table)
    {
        Optional<Location> directory = directories.toDelete(session, currentTable(session, table), usableSchemaDirectory(session, table.getSchemaName()));
        borrowers.checkCanDelete(session, table.toString(), Set.of(table), directory.stream().toList());
        drop(session, table, directory);
    }

    @Override
    public Registry registry()
    {
        return this;
    }

    @Override
    public void register(ConnectorSession session, SchemaTableName table, Location location)
    {
        checkNameIsFree(session, table);
        createEntry(session, table, location, EXTERNAL_TABLE);
    }

    @Override
    public void unregister(ConnectorSession session, SchemaTableName table)
    {
        drop(session, currentTable(session, table).name(), Optional.empty());
    }

    @Override
    public void forget(SchemaTableName table)
    {
        metastore.forget(table);
    }

    @Override
    public void forgetAll()
    {
        metastore.forgetAll();
    }

    @Override
    public List<SchemaTableName> listViews(ConnectorSession session, String schema)
    {
        return metastore.list(session, schema).stream().filter(MetastoreCatalog::isView).map(TableInfo::tableName).collect(toImmutableList());
    }

    @Override
    public Optional<ConnectorViewDefinition> findView(ConnectorSession session, SchemaTableName view)
    {
        return views.find(session, view);
    }

    @Override
    public void createView(ConnectorSession session, SchemaTableName view, ConnectorViewDefinition definition, boolean replace)
    {
        views.create(session, view, definition, replace);
    }

    @Override
    public void renameView(ConnectorSession session, SchemaTableName source, SchemaTableName target)
    {
        views.checkExists(session, source);
        rename(session, source, target);
    }

    @Override
    public void dropView(ConnectorSession session, SchemaTableName view)
    {
        views.checkExists(session, view);
        drop(session, view, Optional.empty());
    }

    private Optional<Database> findDatabase(ConnectorSession session, String schema)
    {
        return isHiveSystemSchema(schema) ? Optional.empty() : metastore.client(session).getDatabase(schema);
    }

    private Database database(ConnectorSession session, String schema)
    {
        return findDatabase(session, schema).orElseThrow(() -> new SchemaNotFoundException(schema));
    }

    private Optional<Location> usableSchemaDirectory(ConnectorSession session, String schema)
    {
        return schemaLocation(session, schema).flatMap(Locations::tryParse);
    }

    private Location managedLocation(ConnectorSession session, SchemaTableName table)
    {
        String schema = schemaLocation(session, table.getSchemaName())
                .orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "Cannot create %s: its schema has no location. Give the table one.".formatted(table)));
        String name = escapeTableName(table.getTableName()) + (uniqueTableLocation ? "-" + randomUUID().toString().replace("-", "") : "");
        Location directory = Locations.parse(schema, HIVE_INVALID_METADATA, "The location of schema " + table.getSchemaName()).appendPath(name);
        return Locations.parse(directory.toString(), NOT_SUPPORTED, "The directory of " + table);
    }

    private TableEntry currentTable(ConnectorSession session, SchemaTableName table)
    {
        return asTable(metastore.currentEntry(session, table)).orElseThrow(() -> new TableNotFoundException(table));
    }

    private void checkNameIsFree(ConnectorSession session, SchemaTableName name)
    {
        if (!schemaExists(session, name.getSchemaName())) {
            throw new SchemaNotFoundException(name.getSchemaName());
        }
        metastore.currentEntry(session, name).ifPresent(entry -> {
            throw new TrinoException(TABLE_ALREADY_EXISTS, "%s already exists: '%s'".formatted(isSomeKindOfAView(entry) ? "View" : "Table", name));
        });
    }

    private void createEntry(ConnectorSession session, SchemaTableName table, Location location, TableType tableType)
    {
        metastore.client(session).createTable(TableEntry.create(session, table, location, tableType), buildInitialPrivilegeSet(session.getUser()));
    }

    private void rename(ConnectorSession session, SchemaTableName source, SchemaTableName target)
    {
        checkNameIsFree(session, target);
        metastore.client(session).renameTable(source.getSchemaName(), source.getTableName(), target.getSchemaName(), target.getTableName());
    }

    /**
     * The entry goes first: the metastore may refuse, and no name may lead to half a table.
     */
    private void drop(ConnectorSession session, SchemaTableName name, Optional<Location> directory)
    {
        metastore.client(session).dropTable(name.getSchemaName(), name.getTableName(), false);
        directory.ifPresent(location -> directories.delete(session, name, location));
    }

    private static Optional<TableEntry> asTable(Optional<Table> entry)
    {
        return entry.filter(table -> !isTrinoView(table)).map(TableEntry::new);
    }

    private static boolean isView(TableInfo listed)
    {
        return listed.extendedRelationType() == TRINO_VIEW;
    }

    private static Optional<SchemaTableName> ownerOfMetadataTable(SchemaTableName name)
    {
        int dollar = name.getTableName().lastIndexOf('$');
        return dollar > 0 ? Optional.of(new SchemaTableName(name.getSchemaName(), name.getTableName().substring(0, dollar))) : Optional.empty();
    }
}
