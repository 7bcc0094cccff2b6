package io.trino.plugin.deltaforge.catalog;

import com.google.inject.Binder;
import com.google.inject.Key;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltaforge.storage.StorageModule;
import io.trino.plugin.hive.HideDeltaLakeTables;
import io.trino.plugin.hive.metastore.HiveMetastoreModule;
import io.trino.plugin.hive.metastore.MetastoreTypeConfig;
import io.trino.plugin.hive.metastore.glue.GlueCache;

import java.util.Optional;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.trino.plugin.hive.metastore.MetastoreTypeConfig.MetastoreType.GLUE;

final class MetastoreModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        if (buildConfigObject(MetastoreConfig.class).isHideOtherTables() && buildConfigObject(MetastoreTypeConfig.class).getMetastoreType() != GLUE) {
            binder.addError("delta.hide-non-delta-lake-tables needs hive.metastore=glue. Remove the setting.");
        }

        install(new StorageModule());
        binder.bind(MetastoreStorage.class).in(SINGLETON);
        newOptionalBinder(binder, TrinoFileSystemFactory.class).setDefault().to(MetastoreStorage.class);

        install(new HiveMetastoreModule(Optional.empty(), false));
        binder.bind(Key.get(boolean.class, HideDeltaLakeTables.class)).toInstance(false);
        newOptionalBinder(binder, GlueCache.class);

        binder.bind(Metastore.class).in(SINGLETON);
        binder.bind(MetastoreDirectories.class).in(SINGLETON);
        binder.bind(MetastoreViews.class).in(SINGLETON);
        binder.bind(Catalog.class).to(MetastoreCatalog.class).in(SINGLETON);
    }
}
