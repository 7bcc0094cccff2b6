package io.trino.plugin.deltaforge;

import com.google.inject.Inject;
import io.trino.plugin.base.classloader.ClassLoaderSafeTableFunctionProcessorProvider;
import io.trino.plugin.deltaforge.inspect.Inspections;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.TableFunctionProcessorProvider;

import static java.util.Objects.requireNonNull;

final class DeltaforgeFunctionProvider
        implements FunctionProvider
{
    private final Inspections inspections;

    @Inject
    DeltaforgeFunctionProvider(Inspections inspections)
    {
        this.inspections = requireNonNull(inspections, "inspections is null");
    }

    @Override
    public TableFunctionProcessorProvider getTableFunctionProcessorProvider(ConnectorTableFunctionHandle function)
    {
        return new ClassLoaderSafeTableFunctionProcessorProvider(inspections, getClass().getClassLoader());
    }
}
