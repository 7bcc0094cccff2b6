package io.trino.plugin.deltaforge.optimize;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.procedure.Procedure;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;

public final class OptimizeModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.bind(MaintenanceRuns.class).in(SINGLETON);
        binder.bind(OptimizePlanner.class).in(SINGLETON);
        binder.bind(FileSampler.class).in(SINGLETON);
        binder.bind(RewriteSplits.class).in(SINGLETON);
        binder.bind(RewritePageSources.class).in(SINGLETON);
        binder.bind(LocalRewrite.class).in(SINGLETON);
        binder.bind(OptimizeCommit.class).in(SINGLETON);
        newSetBinder(binder, TableProcedureMetadata.class).addBinding().toInstance(OptimizeStatement.PROCEDURE);
        newSetBinder(binder, Procedure.class).addBinding().toProvider(OptimizeProcedure.class).in(SINGLETON);

        // One for every transaction
        binder.bind(OptimizeStatement.class);
    }
}
