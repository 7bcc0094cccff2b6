package io.trino.plugin.deltaforge;

import com.google.inject.Module;
import io.airlift.bootstrap.Bootstrap;
import io.trino.plugin.base.ConnectorContextModule;
import io.trino.plugin.deltaforge.scan.Foreground;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;

import java.util.Map;

import static io.trino.plugin.base.Versions.checkStrictSpiVersionMatch;
import static java.util.Objects.requireNonNull;

public class DeltaforgeConnectorFactory
        implements ConnectorFactory
{
    private final Module extension;
    // One for all catalogs, as several can reach the same table
    private final Foreground foreground = new Foreground();

    /**
     * @param extension more bindings, such as a {@code TrinoFileSystemFactory} that takes the place of the default
     */
    public DeltaforgeConnectorFactory(Module extension)
    {
        this.extension = requireNonNull(extension, "extension is null");
    }

    @Override
    public String getName()
    {
        return "deltaforge";
    }

    @Override
    public Connector create(String catalogName, Map<String, String> config, ConnectorContext context)
    {
        checkStrictSpiVersionMatch(context, this);
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            return new Bootstrap("io.trino.bootstrap.catalog." + catalogName, new ConnectorContextModule(catalogName, context), new DeltaforgeModule(foreground), extension)
                    .doNotInitializeLogging()
                    .disableSystemProperties()
                    .setRequiredConfigurationProperties(config)
                    .initialize()
                    .getInstance(DeltaforgeConnector.class);
        }
    }
}
