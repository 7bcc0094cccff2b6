package io.trino.plugin.deltaforge.vacuum;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.procedure.Procedure;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public final class VacuumModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(VacuumConfig.class);
        binder.bind(VacuumRetention.class).in(SINGLETON);
        newSetBinder(binder, SessionPropertiesProvider.class).addBinding().to(VacuumRetention.class);
        newSetBinder(binder, Procedure.class).addBinding().toProvider(VacuumProcedure.class).in(SINGLETON);
    }
}
