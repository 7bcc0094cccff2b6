package io.trino.plugin.deltaforge.product.local;

import com.google.inject.Inject;
import com.google.inject.Module;
import io.trino.plugin.tpch.TpchPlugin;
import io.trino.server.PluginInstaller;
import io.trino.server.Server;

import java.util.List;

/**
 * Trino's server, with the TPC-H connector built in as a source of data.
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
        return List.of(binder -> binder.requestStaticInjection(TrinoMain.class));
    }

    @Inject
    static void installTpch(PluginInstaller installer)
    {
        installer.installPlugin(new TpchPlugin());
    }
}
