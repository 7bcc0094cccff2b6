package io.trino.plugin.deltaforge.catalog;

import com.google.common.base.CharMatcher;
import com.google.inject.Inject;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.plugin.deltaforge.config.DeltaforgeErrorCode.DELTAFORGE_FILESYSTEM_ERROR;
import static io.trino.spi.StandardErrorCode.AMBIGUOUS_NAME;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.SCHEMA_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * A catalog that is only a directory: a schema is a directory in it, and a table is a directory in a schema that holds a log.
 */
final class Warehouse
        implements Catalog
{
    private static final String LOG = "_delta_log";
    // Marks the tables that DROP may delete. Neither log clean-up nor vacuum, ours or Spark's, touches this
    // name, and it can be checked when the log is too damaged to read.
    private static final String OWNER_MARK = LOG + "/_created_by_deltaforge";
    private static final int MAX_NAME_BYTES = 255;

    private final DiskFileSystem fileSystem;

    @Inject
    Warehouse(DiskFileSystem fileSystem)
    {
        this.fileSystem = requireNonNull(fileSystem, "fileSystem is null");
    }

    @Override
    public List<String> listSchemas(ConnectorSession session)
    {
        return children(fileSystem.root())
                .filter(this::isSchema)
                .map(Warehouse::sqlName)
                .distinct()
                .collect(toImmutableList());
    }

    @Override
    public boolean schemaExists(ConnectorSession session, String schema)
    {
        return findSchema(schema).isPresent();
    }

    @Override
    public void createSchema(ConnectorSession session, String schema)
    {
        checkName(schema);
        findChild(fileSystem.root(), schema, this::isDirectory).ifPresent(directory -> {
            throw new TrinoException(SCHEMA_ALREADY_EXISTS, "Cannot create schema %s: %s already exists".formatted(schema, directory));
        });
        try {
            fileSystem.createDirectory(fileSystem.root().appendPath(schema));
        }
        catch (IOException e) {
            throw failure("create schema " + schema, e);
        }
    }

    @Override
    public void dropSchema(ConnectorSession session, String schema, boolean cascade)
    {
        Location directory = findSchema(schema).orElseThrow(() -> new SchemaNotFoundException(schema));
        Set<Location> tables = cascade ? children(directory).filter(this::isTable).collect(toImmutableSet()) : Set.of();
        try {
            // Every check comes before the first deletion, so a refusal changes nothing
            for (Location table : tables) {
                checkDroppable(new SchemaTableName(schema, sqlName(table)), table);
            }
            Optional<String> foreign = findFile(directory, path -> !tables.contains(directory.appendPath(path.split("/", 2)[0])));
            if (foreign.isPresent()) {
                throw new TrinoException(SCHEMA_NOT_EMPTY, "Cannot drop schema %s: %s holds %s, which this connector will not delete. Move or delete it first.".formatted(schema, directory, foreign.get()));
            }
            for (Location table : tables) {
                deleteTable(table);
            }
            if (!fileSystem.deleteEmptyDirectories(directory)) {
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
        return findSchema(schema).stream()
                .flatMap(this::children)
                .filter(this::isTable)
                .map(table -> new SchemaTableName(schema, sqlName(table)))
                .distinct()
                .collect(toImmutableList());
    }

    @Override
    public Optional<Location> findTable(ConnectorSession session, SchemaTableName table)
    {
        return findSchema(table.getSchemaName()).flatMap(schema -> findChild(schema, table.getTableName(), this::isTable));
    }

    @Override
    public Location newTableLocation(ConnectorSession session, SchemaTableName table, Optional<String> requestedLocation)
    {
        checkName(table.getTableName());
        Location schema = findSchema(table.getSchemaName()).orElseThrow(() -> new SchemaNotFoundException(table.getSchemaName()));
        Location location = findChild(schema, table.getTableName(), this::isDirectory).orElseGet(() -> schema.appendPath(table.getTableName()));
        if (requestedLocation.isPresent() && !requestedLocation.get().replaceFirst("^(file:)?/+(.*?)/*$", "file:///$2").equals(location.toString())) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Cannot create %s at %s: in a warehouse its name puts it at %s. Leave the location property out.".formatted(table, requestedLocation.get(), location));
        }
        try {
            // DROP would later delete whatever is there
            findFile(location, _ -> true).ifPresent(file -> {
                throw new TrinoException(TABLE_ALREADY_EXISTS, "Cannot create %s: %s already holds %s. Choose another name, or empty the directory.".formatted(table, location, file));
            });
        }
        catch (IOException e) {
            throw failure("create table " + table, e);
        }
        return location;
    }

    @Override
    public void addTable(ConnectorSession session, SchemaTableName table, Location location)
    {
        try {
            fileSystem.newOutputFile(location.appendPath(OWNER_MARK)).createOrOverwrite(new byte[0]);
        }
        catch (IOException e) {
            throw failure("mark the new table %s as one that DROP may delete".formatted(table), e);
        }
    }

    @Override
    public void releaseLocation(ConnectorSession session, Location location)
    {
        try {
            fileSystem.deleteEmptyDirectories(location);
        }
        catch (IOException e) {
            throw failure("remove " + location, e);
        }
    }

    @Override
    public void dropTable(ConnectorSession session, SchemaTableName table)
    {
        Location location = findTable(session, table).orElseThrow(() -> new TableNotFoundException(table));
        try {
            checkDroppable(table, location);
            deleteTable(location);
        }
        catch (IOException e) {
            throw failure("drop table " + table, e);
        }
    }

    private void checkDroppable(SchemaTableName table, Location location)
            throws IOException
    {
        if (!fileSystem.newInputFile(location.appendPath(OWNER_MARK)).exists()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot drop %s: this connector did not create it, and dropping would delete its files. Move or delete %s yourself.".formatted(table, location));
        }
        findFile(location, path -> path.contains("/" + LOG + "/")).ifPresent(file -> {
            throw new TrinoException(NOT_SUPPORTED, "Cannot drop %s: another table is nested in %s (%s). Move that table first.".formatted(table, location, file));
        });
    }

    private void deleteTable(Location location)
            throws IOException
    {
        // The mark goes last, so an interrupted DROP can be run again
        Location mark = location.appendPath(OWNER_MARK);
        FileIterator files = fileSystem.listFiles(location);
        while (files.hasNext()) {
            Location file = files.next().location();
            if (!file.equals(mark)) {
                fileSystem.deleteFile(file);
            }
        }
        fileSystem.deleteDirectory(location);
    }

    /**
     * The first file at any depth whose path, relative to the directory, passes the test.
     */
    private Optional<String> findFile(Location directory, Predicate<String> test)
            throws IOException
    {
        FileIterator files = fileSystem.listFiles(directory);
        while (files.hasNext()) {
            String path = files.next().location().path().substring(directory.path().length() + 1);
            if (test.test(path)) {
                return Optional.of(path);
            }
        }
        return Optional.empty();
    }

    private Optional<Location> findSchema(String schema)
    {
        return findChild(fileSystem.root(), schema, this::isSchema);
    }

    private Optional<Location> findChild(Location parent, String name, Predicate<Location> isWanted)
    {
        if (!isValidName(name)) {
            return Optional.empty();
        }
        // The usual case needs no listing
        Location exact = parent.appendPath(name);
        if (isWanted.test(exact)) {
            return Optional.of(exact);
        }
        List<Location> matches = children(parent)
                .filter(child -> sqlName(child).equals(name))
                .filter(isWanted)
                .collect(toImmutableList());
        if (matches.size() > 1) {
            throw new TrinoException(AMBIGUOUS_NAME, "The name %s fits several directories: %s. Rename all but one.".formatted(name, matches));
        }
        return matches.stream().findFirst();
    }

    private Stream<Location> children(Location parent)
    {
        try {
            return fileSystem.listDirectories(parent).stream()
                    .map(directory -> Location.of(CharMatcher.is('/').trimTrailingFrom(directory.toString())))
                    .filter(directory -> isValidName(directory.fileName()));
        }
        catch (IOException e) {
            throw failure("list " + parent, e);
        }
    }

    // A table directly in the warehouse is no schema: a vacuum of it would delete tables created inside
    private boolean isSchema(Location directory)
    {
        return isDirectory(directory) && !isTable(directory);
    }

    private boolean isTable(Location directory)
    {
        return isDirectory(directory.appendPath(LOG));
    }

    private boolean isDirectory(Location location)
    {
        return fileSystem.directoryExists(location).orElseThrow();
    }

    private static String sqlName(Location directory)
    {
        return directory.fileName().toLowerCase(ENGLISH);
    }

    private static boolean isValidName(String name)
    {
        return !name.isBlank()
                && !name.startsWith(".")
                && !name.equals(LOG)
                && name.chars().noneMatch(character -> character == '/' || Character.isISOControl(character))
                && name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
    }

    private static void checkName(String name)
    {
        if (!isValidName(name)) {
            throw new TrinoException(NOT_SUPPORTED, "Invalid name '%s': it becomes a directory, so it cannot be blank or %s, start with a dot, hold a slash or a control character, or be longer than %s bytes".formatted(name, LOG, MAX_NAME_BYTES));
        }
    }

    private static TrinoException failure(String action, IOException cause)
    {
        return new TrinoException(DELTAFORGE_FILESYSTEM_ERROR, "Cannot %s: %s".formatted(action, cause), cause);
    }
}
