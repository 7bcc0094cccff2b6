package io.trino.plugin.deltaforge.admin;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.Multibinder;
import io.trino.spi.procedure.Procedure;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public final class AdminModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(RegisterTableConfig.class);
        Multibinder<Procedure> procedures = newSetBinder(binder, Procedure.class);
        procedures.addBinding().toProvider(RegisterTableProcedure.class).in(SINGLETON);
        procedures.addBinding().toProvider(UnregisterTableProcedure.class).in(SINGLETON);
        procedures.addBinding().toProvider(FlushMetadataCacheProcedure.class).in(SINGLETON);
    }
}
