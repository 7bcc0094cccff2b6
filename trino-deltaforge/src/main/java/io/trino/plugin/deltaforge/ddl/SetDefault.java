package io.trino.plugin.deltaforge.ddl;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.expression.ColumnDefaults;
import io.trino.plugin.deltaforge.log.Operation;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.log.table.WriteKind;
import io.trino.plugin.deltaforge.scan.ScanColumn;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.spi.connector.ConnectorSession;

import java.util.Optional;

/**
 * ALTER COLUMN ... SET DEFAULT and DROP DEFAULT.
 */
public final class SetDefault
{
    private SetDefault() {}

    public static void run(ConnectorSession session, Snapshot snapshot, ScanColumn column, Optional<String> literal)
    {
        TableDefinition table = snapshot.definition();
        DeltaStruct schema = new DeltaStruct(table.schema().fields().stream()
                .map(field -> field.name().equals(column.name()) ? ColumnDefaults.set(field, literal, session.getTimeZoneKey().getZoneId()) : field)
                .toList());
        snapshot.newTransaction(WriteKind.METADATA)
                .setDefinition(table.withSchema(schema))
                .commit(new Operation("CHANGE COLUMN", ImmutableMap.of("column", column.name()), ImmutableMap.of()))
                .versionOrThrow();
    }
}
