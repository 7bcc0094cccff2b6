package io.trino.plugin.deltaforge.parquet;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Scopes;
import io.trino.plugin.base.session.SessionPropertiesProvider;

import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public final class ParquetModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(ParquetReaderConfig.class);
        newSetBinder(binder, SessionPropertiesProvider.class).addBinding().to(ParquetSessionProperties.class).in(Scopes.SINGLETON);
        binder.bind(ParquetFiles.class).in(Scopes.SINGLETON);
    }
}
