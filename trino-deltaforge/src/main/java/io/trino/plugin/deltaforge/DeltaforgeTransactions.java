package io.trino.plugin.deltaforge;

import com.google.inject.Inject;
import com.google.inject.Provider;
import io.trino.plugin.deltaforge.procedure.CallCancellation;
import io.trino.spi.connector.ConnectorTransactionHandle;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import static com.google.common.base.Verify.verifyNotNull;
import static java.util.Objects.requireNonNull;
import static java.util.UUID.randomUUID;

/**
 * The metadata of each open transaction.
 */
final class DeltaforgeTransactions
{
    private final Provider<DeltaforgeMetadata> metadataProvider;
    private final Map<ConnectorTransactionHandle, Open> open = new ConcurrentHashMap<>();

    private record Open(DeltaforgeMetadata metadata, CallCancellation call) {}

    @Inject
    DeltaforgeTransactions(Provider<DeltaforgeMetadata> metadataProvider)
    {
        this.metadataProvider = requireNonNull(metadataProvider, "metadataProvider is null");
    }

    ConnectorTransactionHandle begin(boolean autoCommit)
    {
        ConnectorTransactionHandle transaction = new DeltaforgeTransactionHandle(randomUUID());
        open.put(transaction, new Open(metadataProvider.get(), new CallCancellation()));
        if (autoCommit) {
            get(transaction).held().begin();
        }
        expectCall(transaction);
        return transaction;
    }

    DeltaforgeMetadata get(ConnectorTransactionHandle transaction)
    {
        return find(transaction).metadata();
    }

    /**
     * A procedure that this thread calls next belongs to the transaction.
     */
    void expectCall(ConnectorTransactionHandle transaction)
    {
        find(transaction).call().attachToThisThread();
    }

    void commit(ConnectorTransactionHandle transaction)
    {
        end(transaction);
    }

    void rollback(ConnectorTransactionHandle transaction)
    {
        Open ended = end(transaction);
        ended.call().cancel();
        ended.metadata().createTable().rollback();
    }

    private Open find(ConnectorTransactionHandle transaction)
    {
        return verifyNotNull(open.get(transaction), "%s is not open", transaction);
    }

    private Open end(ConnectorTransactionHandle transaction)
    {
        Open ended = verifyNotNull(open.remove(transaction), "%s is not open", transaction);
        ended.metadata().held().end();
        return ended;
    }
}
