package io.trino.plugin.deltaforge.catalog;

import com.google.common.collect.Lists;
import com.google.inject.Inject;
import com.google.inject.Provider;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.log.FileBatch;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.plugin.deltaforge.log.action.LogPaths;
import io.trino.plugin.deltaforge.storage.Requests;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.io.Files.simplifyPath;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

/**
 * Finds the tables that use files in another's directory: shallow clones, and second names in a metastore. Nothing in that
 * directory tells of them, so this reads the catalog's other tables, the likeliest first and only up to a limit.
 */
public final class Borrowers
{
    private static final Logger log = Logger.get(Borrowers.class);
    // A name costs far less than a log
    private static final long NAMES_PER_TABLE = 10;

    private final Provider<Catalog> catalog;
    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final int limit;

    private record Loan(SchemaTableName borrower, Location file) {}

    @Inject
    Borrowers(Provider<Catalog> catalog, TrinoFileSystemFactory fileSystems, TableLogs logs, BorrowersConfig config)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
        limit = config.getSearchLimit();
    }

    /**
     * The files of a table that the newest versions of others use.
     */
    public List<Location> borrowedFiles(ConnectorSession session, SchemaTableName table, Location directory)
    {
        return loans(session, others(session, table.getSchemaName(), Set.of(table)), List.of(directory)).map(Loan::file).toList();
    }

    /**
     * @param dropped all tables that the statement drops, which may borrow from each other
     * @param directories those that it deletes
     */
    void checkCanDelete(ConnectorSession session, String subject, Set<SchemaTableName> dropped, Collection<Location> directories)
    {
        if (!directories.isEmpty()) {
            refuse("drop " + subject, loans(session, others(session, dropped.iterator().next().getSchemaName(), dropped), directories));
        }
    }

    /**
     * A table may also name its own files by absolute paths.
     */
    void checkCanMove(ConnectorSession session, String subject, String schema, Set<SchemaTableName> moved, Location directory)
    {
        refuse("rename " + subject, Requests.overlap(moved, table -> quietly(table, () -> loansTo(session, table, false, List.of(directory)))).stream().flatMap(List::stream));
        refuse("rename " + subject, loans(session, others(session, schema, moved), List.of(directory)));
    }

    private static void refuse(String action, Stream<Loan> loans)
    {
        loans.findFirst().ifPresent(loan -> {
            throw new TrinoException(NOT_SUPPORTED, "Cannot %s: table %s would lose rows, as it uses %s. Drop or unregister that table first, or give it files of its own with CREATE OR REPLACE TABLE AS.".formatted(action, loan.borrower(), loan.file()));
        });
    }

    private List<SchemaTableName> others(ConnectorSession session, String schema, Set<SchemaTableName> owners)
    {
        if (limit == 0) {
            return List.of();
        }
        List<String> schemas = Stream.concat(Stream.of(schema), quietly("the schemas", () -> catalog.get().listSchemas(session)).stream()).distinct().limit(limit).toList();
        // A clone tends to be named after its source
        Map<Boolean, List<SchemaTableName>> byLikeness = Lists.partition(schemas, Requests.AT_ONCE).stream()
                .flatMap(batch -> Requests.overlap(batch, name -> quietly(name, () -> catalog.get().listPossibleTables(session, name))).stream())
                .flatMap(List::stream)
                .filter(table -> !owners.contains(table))
                .limit(limit * NAMES_PER_TABLE)
                .collect(partitioningBy(table -> owners.stream().anyMatch(owner -> table.getTableName().contains(owner.getTableName()))));
        return Stream.concat(byLikeness.get(true).stream(), byLikeness.get(false).stream()).limit(limit).toList();
    }

    private Stream<Loan> loans(ConnectorSession session, List<SchemaTableName> tables, Collection<Location> directories)
    {
        return Requests.overlap(tables, table -> quietly(table, () -> loansTo(session, table, true, directories))).stream().flatMap(List::stream);
    }

    private List<Loan> loansTo(ConnectorSession session, SchemaTableName table, boolean staysInPlace, Collection<Location> directories)
    {
        Predicate<Location> isInside = file -> directories.stream().anyMatch(directory -> Locations.contains(directory, file));
        return catalog.get().findTable(session, table).stream()
                .flatMap(location -> staysInPlace && isInside.test(location) ? Stream.of(location) : foreignFiles(session, location).filter(isInside))
                .map(file -> new Loan(table, file))
                .toList();
    }

    private Stream<Location> foreignFiles(ConnectorSession session, Location table)
    {
        return logs.open(fileSystems.create(session), table).findLatest().stream()
                .flatMap(snapshot -> snapshot.files(List.of()))
                .flatMap(FileBatch::foreignPaths)
                .map(path -> withoutDots(LogPaths.resolve(table, path)));
    }

    private static Location withoutDots(Location file)
    {
        String text = file.toString();
        return Location.of(text.substring(0, text.length() - file.path().length()) + simplifyPath(file.path()));
    }

    // A catalog often holds tables of other formats, damaged ones and forbidden ones, and none may block every DROP
    private static <T> List<T> quietly(Object subject, Supplier<List<T>> look)
    {
        try {
            return look.get();
        }
        catch (RuntimeException e) {
            log.debug(e, "Cannot search %s for borrowed files", subject);
            return List.of();
        }
    }
}
