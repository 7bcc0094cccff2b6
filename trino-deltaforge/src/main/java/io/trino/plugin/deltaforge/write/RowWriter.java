package io.trino.plugin.deltaforge.write;

import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.plugin.deltaforge.statistics.Sketch;
import io.trino.spi.Page;

import java.util.List;
import java.util.Map;

/**
 * Writes rows to new data files. Its calls block, and come from one thread at a time; interrupting that thread ends a call early.
 */
public interface RowWriter
{
    /**
     * The size in memory that a call of {@link #append} should bring.
     */
    long BATCH_SIZE = RowStore.BATCH_SIZE;

    void append(List<Page> pages);

    List<AddFile> finish();

    /**
     * After {@link #finish}, by physical name.
     */
    default Map<String, Sketch> sketches()
    {
        return Map.of();
    }

    /**
     * Frees everything, and deletes the files written so far.
     */
    void abort();

    /**
     * Any thread may ask.
     */
    long writtenBytes();
}
