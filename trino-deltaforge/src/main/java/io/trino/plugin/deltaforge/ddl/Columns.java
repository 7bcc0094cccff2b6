package io.trino.plugin.deltaforge.ddl;

import io.trino.plugin.deltaforge.expression.ColumnDefaults;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaTypes;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;

/**
 * A column of CREATE TABLE or ADD COLUMN as the log stores it.
 */
final class Columns
{
    private Columns() {}

    static DeltaField field(ConnectorSession session, ColumnMetadata column)
    {
        DeltaField field = DeltaTypes.field(column.getName(), column.getType()).withNullable(column.isNullable()).withComment(column.getComment());
        return ColumnDefaults.set(field, column.getDefaultValue(), session.getTimeZoneKey().getZoneId());
    }
}
