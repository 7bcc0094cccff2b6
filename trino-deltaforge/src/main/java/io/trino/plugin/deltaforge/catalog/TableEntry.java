package io.trino.plugin.deltaforge.catalog;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.trino.filesystem.Location;
import io.trino.metastore.Column;
import io.trino.metastore.HiveType;
import io.trino.metastore.StorageFormat;
import io.trino.metastore.Table;
import io.trino.plugin.hive.TableType;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.Map;
import java.util.Optional;

import static io.trino.plugin.hive.HiveErrorCode.HIVE_INVALID_METADATA;
import static io.trino.plugin.hive.HiveMetadata.TRINO_QUERY_ID_NAME;
import static io.trino.plugin.hive.TableType.EXTERNAL_TABLE;
import static io.trino.plugin.hive.TableType.MANAGED_TABLE;
import static io.trino.plugin.hive.ViewReaderUtil.isSomeKindOfAView;
import static io.trino.plugin.hive.util.HiveUtil.DELTA_LAKE_PROVIDER;
import static io.trino.plugin.hive.util.HiveUtil.SPARK_TABLE_PROVIDER_KEY;
import static io.trino.plugin.hive.util.HiveUtil.isDeltaLakeTable;
import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;
import static java.util.function.Predicate.not;

/**
 * A Delta table's entry in a metastore, in the form that Spark and Trino's own connector write. It holds little but the location.
 */
record TableEntry(Table table)
{
    private static final String PATH = "path";
    private static final String EXTERNAL = "EXTERNAL";
    // Hive 4 keeps only transactional tables as managed. It stores any other as external, with these two flags.
    private static final String TRANSLATED = "TRANSLATED_TO_EXTERNAL";
    private static final String PURGE = "external.table.purge";

    // Spark's stand-ins for a table that Hive cannot read
    private static final Column PLACEHOLDER_COLUMN = new Column("col", HiveType.valueOf("array<string>"), Optional.empty(), ImmutableMap.of());
    private static final StorageFormat PLACEHOLDER_FORMAT = StorageFormat.create(
            "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
            "org.apache.hadoop.mapred.SequenceFileInputFormat",
            "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat");

    TableEntry
    {
        if (!isDelta(table)) {
            throw new TrinoException(UNSUPPORTED_TABLE_TYPE, "%s is not a Delta Lake table. Use it through a catalog for its format; delta.hive-catalog-name redirects tables to one.".formatted(table.getSchemaTableName()));
        }
    }

    static boolean isDelta(Table table)
    {
        return isDeltaLakeTable(table) && !isSomeKindOfAView(table);
    }

    static Table create(ConnectorSession session, SchemaTableName name, Location location, TableType type)
    {
        Table.Builder table = Table.builder()
                .setDatabaseName(name.getSchemaName())
                .setTableName(name.getTableName())
                .setOwner(Optional.of(session.getUser()))
                .setTableType(type.name())
                .setDataColumns(ImmutableList.of(PLACEHOLDER_COLUMN))
                .setParameter(SPARK_TABLE_PROVIDER_KEY, DELTA_LAKE_PROVIDER)
                // By this the client knows its own entry when it repeats a request that timed out
                .setParameter(TRINO_QUERY_ID_NAME, session.getQueryId())
                // The file metastore keeps a managed table's location nowhere else
                .setParameter("location", location.toString())
                // Without these two, Hive lists the whole directory to count them
                .setParameter("numFiles", "-1")
                .setParameter("totalSize", "-1")
                .withStorage(storage -> storage
                        .setStorageFormat(PLACEHOLDER_FORMAT)
                        .setLocation(location.toString())
                        .setSerdeParameters(ImmutableMap.of(PATH, location.toString())));
        if (type == EXTERNAL_TABLE) {
            // Hive makes a table managed if this is missing, whatever its type says
            table.setParameter(EXTERNAL, "TRUE");
        }
        return table.build();
    }

    SchemaTableName name()
    {
        return table.getSchemaTableName();
    }

    /**
     * Spark puts a placeholder where Hive keeps the location, so its own {@code path} comes first.
     */
    Location location()
    {
        return parse(table.getStorage().getSerdeParameters().entrySet().stream()
                .filter(parameter -> parameter.getKey().equalsIgnoreCase(PATH))
                .map(Map.Entry::getValue)
                .findFirst()
                .or(table.getStorage()::getOptionalLocation)
                .orElse(""));
    }

    Optional<Location> hiveLocation()
    {
        return table.getStorage().getOptionalLocation().filter(not(String::isEmpty)).map(this::parse);
    }

    /**
     * Whether the files go with the entry. Signs that disagree keep them.
     */
    boolean isManaged()
    {
        return hasManagedType() ? !flag(EXTERNAL) : flag(TRANSLATED) && flag(PURGE);
    }

    /**
     * Whether a Hive metastore may move the directory when the name changes.
     */
    boolean mayFollowName()
    {
        return hasManagedType() || flag(TRANSLATED);
    }

    private boolean hasManagedType()
    {
        return table.getTableType().equals(MANAGED_TABLE.name());
    }

    private boolean flag(String parameter)
    {
        return Boolean.parseBoolean(table.getParameters().get(parameter));
    }

    private Location parse(String location)
    {
        return Locations.parse(location, HIVE_INVALID_METADATA, "The location of %s in the metastore".formatted(name()));
    }
}
