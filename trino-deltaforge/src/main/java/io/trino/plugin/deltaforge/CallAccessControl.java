package io.trino.plugin.deltaforge;

import io.trino.plugin.base.security.ForwardingConnectorAccessControl;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSecurityContext;
import io.trino.spi.connector.SchemaRoutineName;

import static java.util.Objects.requireNonNull;

/**
 * Tells a procedure its transaction. In a catalog with access control, checking a session property begins the
 * transaction on another thread than the one that calls the procedure.
 */
final class CallAccessControl
        extends ForwardingConnectorAccessControl
{
    private final ConnectorAccessControl delegate;
    private final DeltaforgeTransactions transactions;

    CallAccessControl(ConnectorAccessControl delegate, DeltaforgeTransactions transactions)
    {
        this.delegate = requireNonNull(delegate, "delegate is null");
        this.transactions = requireNonNull(transactions, "transactions is null");
    }

    @Override
    protected ConnectorAccessControl delegate()
    {
        return delegate;
    }

    @Override
    public void checkCanExecuteProcedure(ConnectorSecurityContext context, SchemaRoutineName procedure)
    {
        delegate.checkCanExecuteProcedure(context, procedure);
        transactions.expectCall(context.getTransactionHandle());
    }
}
