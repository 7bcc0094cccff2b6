package io.trino.plugin.deltaforge.log;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Scopes;

import static io.airlift.configuration.ConfigBinder.configBinder;

public final class LogModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(LogConfig.class);
        binder.bind(TableLogs.class).in(Scopes.SINGLETON);
    }
}
