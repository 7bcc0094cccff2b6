package io.trino.plugin.deltaforge.write;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public final class WriteModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(WriterConfig.class);
        newSetBinder(binder, SessionPropertiesProvider.class).addBinding().to(WriteSessionProperties.class);
        binder.bind(WriteSessionProperties.class).in(SINGLETON);
        binder.bind(WriterPool.class).in(SINGLETON);
        binder.bind(Writes.class).in(SINGLETON);
        binder.bind(PageSinks.class).in(SINGLETON);
        binder.bind(SinkPartitioningProvider.class).in(SINGLETON);
        binder.bind(ConnectorNodePartitioningProvider.class).to(SinkPartitioningProvider.class);
    }
}
