package io.trino.plugin.deltaforge.scan;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.TrinoTypes;
import io.trino.plugin.deltaforge.schema.VariantJson;
import io.trino.spi.block.Block;
import io.trino.spi.type.StandardTypes;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;

/**
 * Columns as queries see them, which is with JSON in place of variant.
 */
public final class SqlTypes
{
    private final Type jsonType;

    @Inject
    SqlTypes(TypeManager typeManager)
    {
        jsonType = typeManager.fromSqlType(StandardTypes.JSON);
    }

    public Type of(ScanColumn column)
    {
        return of(column.path().type());
    }

    public Type of(DeltaType type)
    {
        return TrinoTypes.sqlType(type, jsonType);
    }

    public Block toSql(ScanColumn column, Block stored)
    {
        return VariantJson.toSql(column.path().type(), stored, jsonType);
    }
}
