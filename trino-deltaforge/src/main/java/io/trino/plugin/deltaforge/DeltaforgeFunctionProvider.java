package io.trino.plugin.deltaforge;

import com.google.inject.Inject;
import io.trino.plugin.base.classloader.ClassLoaderSafeTableFunctionProcessorProvider;
import io.trino.plugin.deltaforge.change.FeedHandle;
import io.trino.plugin.deltaforge.change.FeedReader;
import io.trino.plugin.deltaforge.inspect.Inspections;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.TableFunctionProcessorProvider;

import static java.util.Objects.requireNonNull;

final class DeltaforgeFunctionProvider
        implements FunctionProvider
{
    private final Inspections inspections;
    private final FeedReader feedReader;

    @Inject
    DeltaforgeFunctionProvider(Inspections inspections, FeedReader feedReader)
    {
        this.inspections = requireNonNull(inspections, "inspections is null");
        this.feedReader = requireNonNull(feedReader, "feedReader is null");
    }

    @Override
    public TableFunctionProcessorProvider getTableFunctionProcessorProvider(ConnectorTableFunctionHandle function)
    {
        return new ClassLoaderSafeTableFunctionProcessorProvider(function instanceof FeedHandle ? feedReader : inspections, getClass().getClassLoader());
    }
}
