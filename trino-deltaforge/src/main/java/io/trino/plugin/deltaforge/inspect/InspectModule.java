package io.trino.plugin.deltaforge.inspect;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.Multibinder;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.function.table.ConnectorTableFunction;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;

public final class InspectModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        Multibinder<ConnectorTableFunction> functions = newSetBinder(binder, ConnectorTableFunction.class);
        functions.addBinding().to(ClusteringInformationFunction.class).in(SINGLETON);
        functions.addBinding().to(LayoutSvgFunction.class).in(SINGLETON);
        functions.addBinding().to(OptimizePlanFunction.class).in(SINGLETON);
        functions.addBinding().to(RecommendClusteringFunction.class).in(SINGLETON);
        functions.addBinding().to(TableChangesFunction.class).in(SINGLETON);
        functions.addBinding().to(VacuumPlanFunction.class).in(SINGLETON);
        newSetBinder(binder, SystemTable.class).addBinding().to(MaintenanceRunsTable.class).in(SINGLETON);
        binder.bind(Inspections.class).in(SINGLETON);
        // One for every transaction
        binder.bind(MetadataTables.class);
    }
}
