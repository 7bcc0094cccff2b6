package io.trino.plugin.deltaforge.scan;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.EmptyPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Reads several ranges one after another, with one file open at a time.
 */
public final class FilesPageSource
        implements ConnectorPageSource
{
    private static final ConnectorPageSource NO_FILE = new EmptyPageSource();

    private final Iterator<FileRange> ranges;
    private final Function<FileRange, Optional<ConnectorPageSource>> opener;
    private final UnaryOperator<SourcePage> transform;
    private final Consumer<Metrics> onClose;
    private final Metrics.Accumulator metrics = Metrics.accumulator();

    private ConnectorPageSource current = NO_FILE;
    private boolean closed;
    private long filesOpened;
    private long bytes;
    private long positions;
    private long readNanos;

    public FilesPageSource(List<FileRange> ranges, Function<FileRange, Optional<ConnectorPageSource>> opener, UnaryOperator<SourcePage> transform)
    {
        this(ranges, opener, transform, _ -> {});
    }

    FilesPageSource(List<FileRange> ranges, Function<FileRange, Optional<ConnectorPageSource>> opener, UnaryOperator<SourcePage> transform, Consumer<Metrics> onClose)
    {
        this.ranges = ranges.iterator();
        this.opener = opener;
        this.transform = transform;
        this.onClose = onClose;
    }

    @Override
    public SourcePage getNextSourcePage()
    {
        if (!closed && current.isFinished() && ranges.hasNext()) {
            openNext();
        }
        SourcePage page = current.getNextSourcePage();
        return page == null ? null : transform.apply(page);
    }

    private void openNext()
    {
        try {
            closeCurrent();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        FileRange range = ranges.next();
        Optional<ConnectorPageSource> opened = opener.apply(range);
        current = opened.orElse(NO_FILE);
        // The parts of a file count as one
        if (opened.isPresent() && !(current instanceof CountedRows) && range.start() == 0) {
            filesOpened++;
        }
    }

    private void closeCurrent()
            throws IOException
    {
        bytes = getCompletedBytes();
        positions = getCompletedPositions().orElseThrow();
        readNanos = getReadTimeNanos();
        metrics.add(current.getMetrics());
        try (ConnectorPageSource _ = current) {
            current = NO_FILE;
        }
    }

    @Override
    public boolean isFinished()
    {
        return closed || (current.isFinished() && !ranges.hasNext());
    }

    @Override
    public long getCompletedBytes()
    {
        return bytes + current.getCompletedBytes();
    }

    @Override
    public OptionalLong getCompletedPositions()
    {
        return OptionalLong.of(positions + current.getCompletedPositions().orElse(0));
    }

    @Override
    public long getReadTimeNanos()
    {
        return readNanos + current.getReadTimeNanos();
    }

    @Override
    public Metrics getMetrics()
    {
        return metrics.get()
                .mergeWith(current.getMetrics())
                .mergeWith(new Metrics(ImmutableMap.of("filesOpened", new LongCount(filesOpened))));
    }

    @Override
    public void close()
            throws IOException
    {
        if (!closed) {
            onClose.accept(getMetrics());
        }
        closed = true;
        closeCurrent();
    }
}
