package io.trino.plugin.deltaforge;

import com.google.inject.Binder;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.trino.plugin.base.jmx.ConnectorObjectNameGeneratorModule;
import io.trino.plugin.base.jmx.MBeanServerModule;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.plugin.deltaforge.admin.AdminModule;
import io.trino.plugin.deltaforge.advice.AdviceModule;
import io.trino.plugin.deltaforge.analyze.AnalyzeModule;
import io.trino.plugin.deltaforge.background.BackgroundModule;
import io.trino.plugin.deltaforge.catalog.CatalogModule;
import io.trino.plugin.deltaforge.change.ChangeModule;
import io.trino.plugin.deltaforge.ddl.DdlModule;
import io.trino.plugin.deltaforge.inspect.InspectModule;
import io.trino.plugin.deltaforge.log.LogModule;
import io.trino.plugin.deltaforge.migration.StockSettings;
import io.trino.plugin.deltaforge.optimize.OptimizeModule;
import io.trino.plugin.deltaforge.parquet.ParquetModule;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.scan.Foreground;
import io.trino.plugin.deltaforge.scan.ScanModule;
import io.trino.plugin.deltaforge.security.SecurityModule;
import io.trino.plugin.deltaforge.vacuum.VacuumModule;
import io.trino.plugin.deltaforge.write.WriteModule;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.procedure.Procedure;
import org.weakref.jmx.guice.MBeanModule;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static java.util.Objects.requireNonNull;
import static org.weakref.jmx.guice.ExportBinder.newExporter;

final class DeltaforgeModule
        extends AbstractConfigurationAwareModule
{
    private final Foreground foreground;

    DeltaforgeModule(Foreground foreground)
    {
        this.foreground = requireNonNull(foreground, "foreground is null");
    }

    @Override
    protected void setup(Binder binder)
    {
        install(new StockSettings());
        binder.install(new MBeanModule());
        binder.install(new MBeanServerModule());
        binder.install(new ConnectorObjectNameGeneratorModule("io.trino.plugin.deltaforge", "trino.plugin.deltaforge"));
        binder.install(new ParquetModule());
        binder.install(new LogModule());
        install(new CatalogModule());
        binder.install(new ScanModule());
        install(new SecurityModule());
        binder.install(new WriteModule());
        binder.install(new DdlModule());
        binder.install(new ChangeModule());
        binder.install(new OptimizeModule());
        binder.install(new VacuumModule());
        binder.install(new AnalyzeModule());
        binder.install(new AdviceModule());
        binder.install(new BackgroundModule());
        binder.install(new InspectModule());
        binder.install(new AdminModule());

        newSetBinder(binder, SessionPropertiesProvider.class);
        newSetBinder(binder, Procedure.class);
        newSetBinder(binder, TableProcedureMetadata.class);
        newSetBinder(binder, ConnectorTableFunction.class);

        binder.bind(Foreground.class).toInstance(foreground);
        binder.bind(ProcedureTables.class).in(SINGLETON);
        binder.bind(DeltaforgeConnector.class).in(SINGLETON);
        binder.bind(DeltaforgeTransactions.class).in(SINGLETON);
        binder.bind(Counters.class).in(SINGLETON);
        newExporter(binder).export(Counters.class).withGeneratedName();
        binder.bind(FunctionProvider.class).to(DeltaforgeFunctionProvider.class).in(SINGLETON);
        binder.bind(ConnectorSplitManager.class).to(DeltaforgeSplitManager.class).in(SINGLETON);
        binder.bind(ConnectorPageSourceProvider.class).to(DeltaforgePageSourceProvider.class).in(SINGLETON);
        binder.bind(ConnectorPageSinkProvider.class).to(DeltaforgePageSinkProvider.class).in(SINGLETON);
        // One for every transaction
        binder.bind(DeltaforgeMetadata.class);
    }
}
