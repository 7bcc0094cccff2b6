package io.trino.plugin.deltaforge.ddl;

import io.trino.plugin.deltaforge.write.WriteHandle;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.spi.connector.ConnectorOutputTableHandle;

public record CreateTableHandle(WriteTarget target)
        implements ConnectorOutputTableHandle, WriteHandle {}
