package io.trino.plugin.deltaforge.advice;

import com.google.inject.Binder;
import com.google.inject.Module;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;

public final class AdviceModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(WorkloadConfig.class);
        binder.bind(FilterRecorder.class).in(SINGLETON);
        binder.bind(Workloads.class).in(SINGLETON);
        binder.bind(Advisor.class).in(SINGLETON);
    }
}
