package io.trino.plugin.deltaforge;

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;

/**
 * A table that exists, and so can be dropped, although its log cannot be read. Every other use gives the failure.
 */
record UnreadableTable(SchemaTableName name, TrinoException failure)
        implements ConnectorTableHandle {}
