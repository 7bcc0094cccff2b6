package io.trino.plugin.deltaforge.migration;

import com.google.common.collect.ImmutableList;
import com.google.inject.Binder;
import com.google.inject.Inject;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.airlift.configuration.ConfigPropertyMetadata;
import io.airlift.log.Logger;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.function.Predicate;

import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.integerProperty;

/**
 * Lets a catalog file of Trino's own connector carry on. A setting that only tunes that connector draws a warning.
 * One that promises what this connector does not do stops the catalog. Values stay out of the messages, as they can be secrets.
 */
public final class StockSettings
        extends AbstractConfigurationAwareModule
{
    private static final Logger log = Logger.get(StockSettings.class);

    private static final String NO_HADOOP = "there is no Hadoop file system, and so no HDFS. Use fs.s3.enabled, fs.azure.enabled or fs.gcs.enabled, with the s3.*, azure.* or gcs.* settings";

    private static final String LOCAL_PATHS = "local tables lie under deltaforge.warehouse or, with a metastore, under deltaforge.local-root";

    private static final List<Rule> RULES = ImmutableList.of(
            refusedUnless("fs\\.hadoop\\.enabled", "false", NO_HADOOP),
            refused("hive\\.(s3|azure|gcs|hdfs|dfs|dfs-timeout|fs|config)(\\..*)?", NO_HADOOP),
            refusedUnless("delta\\.s3\\.transaction-log-conditional-writes\\.enabled|s3\\.exclusive-create", "true", "every commit is a conditional write. Stop all clusters that commit through lock files first"),
            refusedUnless("(delta|hive)\\.parquet\\.time-zone", "UTC", "timestamps in data files are never shifted into a time zone"),
            refusedUnless("fs\\.(native-)?local\\.enabled", "false", LOCAL_PATHS),
            refused("local\\.location", LOCAL_PATHS),
            ignored("delta\\.delete-schema-locations-fallback", "a schema's directory is kept when it cannot be shown to be empty"),
            refused("delta\\.max-splits-per-second", "scans are not throttled. Limit the load with resource groups"),
            ignored("delta\\.enable-non-concurrent-writes", "writes are on, and commit safely on every store"),
            ignored("delta\\.(max-partitions-per-writer|idle-writer-min-file-size)", "a writer takes any number of partitions, and spills past deltaforge.writer.max-memory"),
            ignored("delta\\.object-store-layout\\.enabled", "new data files get no hashed prefix"),
            ignored("delta\\.checkpoint-row-statistics-writing\\.enabled", "each table's delta.checkpoint.writeStatsAsStruct decides"),
            ignored("delta\\.(checkpoint-processing\\.parallelism|checkpoint-filtering\\.enabled)", "checkpoints are read in parallel, and only in the columns that a query needs"),
            ignored("delta\\.load-metadata-from-checksum-file", "checksum files are not read"),
            ignored("delta\\.(metadata\\.(cache-ttl|live-files\\..*)|transaction-log\\.max-cached-file-size)", "every query checks for new commits, and delta.metadata.cache-max-retained-size alone limits the cache"),
            ignored("delta\\.fs\\.cache\\.disable-transaction-log-caching", "the log never goes into the file cache"),
            ignored("delta\\.metadata\\.virtual-threads-enabled", "delta.metadata.parallelism alone sets how tables are listed"),
            ignored("delta\\.metastore\\.store-table-metadata(-threads|-interval)?", "columns and comments always come from the log"),
            ignored("(delta|hive)\\.per-transaction-metastore-cache-maximum-size", "a transaction keeps every table that it has looked up"),
            ignored("delta\\.max-outstanding-splits", "splits are made only when the scheduler asks for them"),
            ignored("fs\\.tracking\\.enabled", "open streams are not tracked"),
            ignored("parquet\\.use-bloom-filter", "Bloom filters are not read"),
            ignored("parquet\\.(small-file-threshold|footer-read-size|max-page-read-size|experimental\\.vectorized-decoding\\.enabled)", "it tunes another Parquet reader"),
            ignored("parquet\\.writer\\.(page-size|batch-size|validation-percentage|delta-length-byte-array-encoding-enabled)", "it tunes another Parquet writer"));

    /**
     * @param names a regular expression
     * @param harmless the values with which the catalog can start
     */
    private record Rule(String names, Predicate<String> harmless, String reason) {}

    /**
     * Logged on injection, which happens once, whereas a module is set up twice.
     */
    private record Warning(String setting, String reason)
    {
        @Inject
        void log()
        {
            log.warn("Catalog setting %s has no effect and can be removed: %s.", setting, reason);
        }
    }

    @Override
    protected void setup(Binder binder)
    {
        newSetBinder(binder, SessionPropertiesProvider.class).addBinding().toInstance(StockSettings::ignoredSessionProperties);
        getProperties().forEach((name, value) -> RULES.stream().filter(rule -> name.matches(rule.names())).findFirst().ifPresent(rule -> {
            consumeProperty(new ConfigPropertyMetadata(name, true));
            if (rule.harmless().test(value)) {
                binder.requestInjection(new Warning(name, rule.reason()));
            }
            else {
                binder.addError("Remove the catalog setting %s: %s.", name, rule.reason());
            }
        }));
    }

    /**
     * Clients send these with every query, where no start-up can name them.
     */
    private static List<PropertyMetadata<?>> ignoredSessionProperties()
    {
        String description = "Has no effect";
        return ImmutableList.of(
                booleanProperty("checkpoint_filtering_enabled", description, null, true),
                booleanProperty("load_metadata_from_checksum_file", description, null, true),
                booleanProperty("parquet_vectorized_decoding_enabled", description, null, true),
                integerProperty("parquet_writer_batch_size", description, null, true),
                dataSizeProperty("idle_writer_min_file_size", description, null, true),
                dataSizeProperty("parquet_small_file_threshold", description, null, true),
                dataSizeProperty("parquet_writer_page_size", description, null, true));
    }

    private static Rule ignored(String names, String reason)
    {
        return new Rule(names, _ -> true, reason);
    }

    private static Rule refused(String names, String reason)
    {
        return new Rule(names, _ -> false, reason);
    }

    private static Rule refusedUnless(String names, String value, String reason)
    {
        return new Rule(names, value::equalsIgnoreCase, reason);
    }
}
