package io.trino.plugin.deltaforge.ddl;

import com.google.inject.Binder;
import com.google.inject.Module;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;

public class DdlModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(ListingConfig.class);
        configBinder(binder).bindConfig(TableDefaultsConfig.class);
        binder.bind(TableDescriber.class).in(SINGLETON);
        binder.bind(TableListing.class).in(SINGLETON);
        // One of each for every transaction
        binder.bind(CreateTable.class);
        binder.bind(Insert.class);
    }
}
