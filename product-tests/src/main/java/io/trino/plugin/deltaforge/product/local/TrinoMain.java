package io.trino.plugin.deltaforge.product.local;

import com.google.inject.Inject;
import com.google.inject.Module;
import io.trino.plugin.exchange.filesystem.FileSystemExchangePlugin;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.server.PluginInstaller;
import io.trino.server.PluginManager;
import io.trino.server.Server;
import io.trino.spi.Plugin;

import java.util.List;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;

/**
 * Trino's server, with the TPC-H connector built in as a source of data, and the exchange manager that task retries need.
 */
public final class TrinoMain
        extends Server
{
    public static void main(String[] arguments)
    {
        new TrinoMain().start(Server.class.getPackage().getImplementationVersion());
    }

    @Override
    protected List<Module> getAdditionalModules()
    {
        return List.of(binder -> {
            binder.bind(PluginManager.class).in(SINGLETON);
            newOptionalBinder(binder, PluginInstaller.class).setBinding().to(InstallerWithTpch.class).in(SINGLETON);
        });
    }

    record InstallerWithTpch(PluginManager manager)
            implements PluginInstaller
    {
        @Inject
        InstallerWithTpch {}

        @Override
        public void loadPlugins()
        {
            manager.loadPlugins();
            manager.installPlugin(new TpchPlugin());
            manager.installPlugin(new FileSystemExchangePlugin());
        }

        @Override
        public void installPlugin(Plugin plugin)
        {
            manager.installPlugin(plugin);
        }
    }
}
