package io.trino.plugin.deltaforge.parquet;

import com.google.common.cache.CacheStats;
import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.trino.filesystem.TrinoInputFile;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorPageSource;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.Comparators.min;
import static io.airlift.units.DataSize.Unit.KILOBYTE;
import static io.trino.plugin.base.util.Closables.closeAllSuppress;

public final class ParquetFiles
{
    // A local read costs about as much as copying this many bytes, so skipped pages are worth leaving out
    private static final DataSize LOCAL_MERGE_DISTANCE = DataSize.of(4, KILOBYTE);

    private final ParquetReaderConfig config;
    private final FooterCache footers = new FooterCache();

    @Inject
    public ParquetFiles(ParquetReaderConfig config)
    {
        this.config = config;
    }

    /**
     * Reads the file's footer. This call, the source and its lazy pages fail only with a {@link TrinoException} that names the file.
     */
    public ConnectorPageSource open(TrinoInputFile file, ReadRequest request)
    {
        ParquetReaderOptions.Builder builder = config.builder();
        request.session().ifPresent(session -> ParquetSessionProperties.apply(session, builder));
        if (file.location().scheme().equals(Optional.of("file"))) {
            builder.withMaxMergeDistance(min(config.getMaxMergeDistance(), LOCAL_MERGE_DISTANCE));
        }
        ParquetReaderOptions options = builder.build();

        FileSource source = FileSource.open(file, options, footers);
        try {
            return new ParquetPageSource(source, request, options);
        }
        catch (IOException | RuntimeException e) {
            throw closeAllSuppress(source.failure(e), source);
        }
    }

    /**
     * The row groups that have rows, in order.
     */
    public List<RowGroupOutline> outline(TrinoInputFile file)
    {
        ParquetReaderOptions options = config.builder().build();
        FileSource source = FileSource.open(file, options, footers);
        try (source) {
            ImmutableList.Builder<RowGroupOutline> outlines = ImmutableList.builder();
            for (FileRowGroup rowGroup : source.readFooter().rowGroups(0, Long.MAX_VALUE)) {
                outlines.add(rowGroup.outline());
            }
            return outlines.build();
        }
        catch (IOException | RuntimeException e) {
            throw source.failure(e);
        }
    }

    public CacheStats footerCacheStats()
    {
        return footers.stats();
    }

    public RowGroupEncoder encoder(DeltaStruct columns, ParquetCodec codec)
    {
        return new RowGroupEncoder(columns, codec);
    }
}
