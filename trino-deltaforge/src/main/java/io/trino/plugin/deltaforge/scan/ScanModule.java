package io.trino.plugin.deltaforge.scan;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.trino.filesystem.cache.NoopSplitAffinityProvider;
import io.trino.filesystem.cache.SplitAffinityProvider;
import io.trino.plugin.base.session.SessionPropertiesProvider;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class ScanModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(ScanConfig.class);
        newSetBinder(binder, SessionPropertiesProvider.class).addBinding().to(ScanSessionProperties.class).in(SINGLETON);
        binder.bind(FileReader.class).in(SINGLETON);
        binder.bind(ScanCounters.class).in(SINGLETON);
        binder.bind(ScanSplits.class).in(SINGLETON);
        newOptionalBinder(binder, SplitAffinityProvider.class).setDefault().to(NoopSplitAffinityProvider.class);
        binder.bind(ScanPageSourceProvider.class).in(SINGLETON);
        binder.bind(SqlTypes.class).in(SINGLETON);
        // One for every transaction
        binder.bind(PinnedSnapshots.class);
    }
}
