package io.trino.plugin.deltaforge.change;

import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.write.Fragments;
import io.trino.plugin.deltaforge.write.RowWriterSink;
import io.trino.plugin.deltaforge.write.WriteTarget;
import io.trino.plugin.deltaforge.write.Writes;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorSession;

import java.util.List;

import static io.airlift.concurrent.MoreFutures.getFutureValue;

/**
 * The sink of an INSERT, for a caller that has to wait for it: the engine offers a merge sink no way to hold rows back.
 */
final class RowOutput
{
    private final ConnectorPageSink sink;

    RowOutput(ConnectorSession session, Writes writes, WriteTarget target)
    {
        sink = new RowWriterSink(writes.insertWriter(session, target));
    }

    void append(Page rows)
    {
        getFutureValue(sink.appendPage(rows));
    }

    List<AddFile> finish()
    {
        return Fragments.decode(getFutureValue(sink.finish()));
    }

    void abort()
    {
        sink.abort();
    }
}
