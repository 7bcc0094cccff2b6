package io.trino.plugin.deltaforge.analyze;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.procedure.Procedure;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public final class AnalyzeModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(AnalyzeConfig.class);
        newSetBinder(binder, SessionPropertiesProvider.class).addBinding().to(AnalyzeSessionProperties.class).in(SINGLETON);
        newSetBinder(binder, Procedure.class).addBinding().toProvider(DropStatisticsProcedure.class).in(SINGLETON);
        binder.bind(SketchFiles.class).in(SINGLETON);
        // One of each for every transaction
        binder.bind(Analyze.class);
        binder.bind(Estimates.class);
    }
}
