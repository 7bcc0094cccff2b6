package io.trino.plugin.deltaforge.change;

import com.google.inject.Binder;
import com.google.inject.Module;

import static com.google.inject.Scopes.SINGLETON;

public final class ChangeModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.bind(ChangePageSources.class).in(SINGLETON);
        binder.bind(ChangeSinks.class).in(SINGLETON);
        binder.bind(ChangedFiles.class).in(SINGLETON);
        binder.bind(FeedSplits.class).in(SINGLETON);
        binder.bind(FeedReader.class).in(SINGLETON);
        // One for every transaction
        binder.bind(RowChanges.class);
    }
}
