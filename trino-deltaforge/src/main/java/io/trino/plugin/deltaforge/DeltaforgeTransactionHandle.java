package io.trino.plugin.deltaforge;

import io.trino.spi.connector.ConnectorTransactionHandle;

import java.util.UUID;

public record DeltaforgeTransactionHandle(UUID id)
        implements ConnectorTransactionHandle {}
