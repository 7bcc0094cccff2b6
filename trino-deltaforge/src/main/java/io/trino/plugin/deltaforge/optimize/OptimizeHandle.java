package io.trino.plugin.deltaforge.optimize;

import io.trino.plugin.deltaforge.write.WriteHandle;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.SchemaTableName;

/**
 * An optimize that has passed its checks. The target's keys are the table's or those of {@code zorder_by}.
 */
public record OptimizeHandle(SchemaTableName table, WriteTarget target, OptimizeOptions options)
        implements ConnectorTableExecuteHandle, WriteHandle
{
    @Override
    public String toString()
    {
        return "optimize " + table;
    }
}
