package io.trino.plugin.deltaforge.catalog;

import com.google.inject.Binder;
import io.airlift.configuration.AbstractConfigurationAwareModule;

import java.util.Set;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class CatalogModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        Set<String> settings = getProperties().keySet();
        boolean hasMetastore = settings.contains("hive.metastore") || settings.contains("hive.metastore.uri");
        if (hasMetastore && settings.contains(WarehouseConfig.SETTING)) {
            binder.addError("Tables come from %s or from a metastore. Remove that setting, or those that start with hive.metastore.", WarehouseConfig.SETTING);
        }
        configBinder(binder).bindConfig(BorrowersConfig.class);
        binder.bind(Borrowers.class).in(SINGLETON);
        install(hasMetastore ? new MetastoreModule() : new WarehouseModule());
    }
}
