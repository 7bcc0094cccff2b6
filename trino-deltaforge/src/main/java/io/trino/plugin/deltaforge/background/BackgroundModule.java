package io.trino.plugin.deltaforge.background;

import com.google.inject.Binder;
import com.google.inject.Module;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;

public final class BackgroundModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(BackgroundConfig.class);
        binder.bind(Watchlist.class).in(SINGLETON);
        binder.bind(Jobs.class).in(SINGLETON);
        binder.bind(Budget.class).in(SINGLETON);
        binder.bind(AutoOptimize.class).in(SINGLETON);
        binder.bind(AutoCluster.class).in(SINGLETON);
        binder.bind(Background.class).in(SINGLETON);
    }
}
