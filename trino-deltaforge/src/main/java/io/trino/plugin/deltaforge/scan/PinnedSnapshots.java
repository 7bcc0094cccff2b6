package io.trino.plugin.deltaforge.scan;

import com.google.inject.Inject;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.catalog.Catalog;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.TableLog;
import io.trino.plugin.deltaforge.log.TableLogs;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import static com.google.common.base.Verify.verifyNotNull;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.TinyintType.TINYINT;
import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

/**
 * The snapshots of one transaction. The first look at a table fixes the version that the whole transaction sees.
 */
public final class PinnedSnapshots
{
    private static final Set<Type> VERSION_TYPES = Set.of(TINYINT, SMALLINT, INTEGER, BIGINT);

    private final Catalog catalog;
    private final TrinoFileSystemFactory fileSystems;
    private final TableLogs logs;
    private final HeldTables held;
    private final Map<SchemaTableName, ScanHandle> latest = new ConcurrentHashMap<>();
    private final Map<Version, Snapshot> snapshots = new ConcurrentHashMap<>();

    private record Version(String location, long version) {}

    @Inject
    public PinnedSnapshots(Catalog catalog, TrinoFileSystemFactory fileSystems, TableLogs logs, Foreground foreground)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
        this.logs = requireNonNull(logs, "logs is null");
        held = new HeldTables(foreground);
    }

    public HeldTables held()
    {
        return held;
    }

    /**
     * Empty if there is no such table. A table whose log cannot be read gives an exception.
     */
    public Optional<ScanHandle> pinLatest(ConnectorSession session, SchemaTableName name)
    {
        return pinRecalled(session, name)
                .or(() -> Optional.ofNullable(latest.computeIfAbsent(name, _ -> findLog(session, name).flatMap(log -> findLatest(session, log)).map(snapshot -> pin(name, snapshot)).orElse(null))));
    }

    /**
     * Whether the name is that of a table used lately. This costs only the requests that reading the table needs anyway.
     */
    public boolean isKnownTable(ConnectorSession session, SchemaTableName name)
    {
        try {
            return pinRecalled(session, name).isPresent();
        }
        catch (TrinoException _) {
            // Whoever goes on to read the table gets the error
            return false;
        }
    }

    public Optional<ScanHandle> pinVersion(ConnectorSession session, SchemaTableName name, ConnectorTableVersion version)
    {
        return findLog(session, name).map(log -> pin(name, switch (version.getPointerType()) {
            case TARGET_ID -> log.snapshotAt(number(version));
            case TEMPORAL -> log.snapshotAt(instant(session, version));
        }));
    }

    public Snapshot get(ScanHandle table)
    {
        return verifyNotNull(snapshots.get(new Version(table.location(), table.version())), "%s is from another transaction", table);
    }

    private Optional<ScanHandle> pinRecalled(ConnectorSession session, SchemaTableName name)
    {
        return Optional.ofNullable(latest.computeIfAbsent(name, _ -> catalog.recallTable(name)
                .flatMap(table -> open(session, table).findLatest())
                .map(snapshot -> pin(name, snapshot))
                .orElse(null)));
    }

    private Optional<Snapshot> findLatest(ConnectorSession session, TableLog log)
    {
        return log.findLatest().or(() -> catalog.isUnfinished(session, log.location()) ? Optional.empty() : Optional.of(log.latest()));
    }

    private Optional<TableLog> findLog(ConnectorSession session, SchemaTableName name)
    {
        return catalog.findTable(session, name).map(table -> open(session, table));
    }

    private TableLog open(ConnectorSession session, Location table)
    {
        held.hold(table);
        return logs.open(fileSystems.create(session), table);
    }

    private ScanHandle pin(SchemaTableName name, Snapshot snapshot)
    {
        ScanHandle handle = ScanHandle.of(name, snapshot);
        snapshots.putIfAbsent(new Version(handle.location(), handle.version()), snapshot);
        return handle;
    }

    private static long number(ConnectorTableVersion version)
    {
        if (!VERSION_TYPES.contains(version.getVersionType())) {
            throw new TrinoException(NOT_SUPPORTED, "Unsupported type for table version: %s. The version of a Delta table is a whole number.".formatted(version.getVersionType().getDisplayName()));
        }
        return (long) version.getVersion();
    }

    private static Instant instant(ConnectorSession session, ConnectorTableVersion version)
    {
        Instant instant = TimeValues.toInstant(version.getVersionType(), version.getVersion());
        if (version.getVersionType() instanceof TimestampWithTimeZoneType) {
            return instant;
        }
        return instant.atZone(UTC).withZoneSameLocal(session.getTimeZoneKey().getZoneId()).toInstant();
    }
}
