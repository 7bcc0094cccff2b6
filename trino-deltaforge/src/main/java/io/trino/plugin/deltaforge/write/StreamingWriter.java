package io.trino.plugin.deltaforge.write;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.log.action.AddFile;
import io.trino.spi.Page;

import java.util.List;
import java.util.Optional;

/**
 * Writes new rows of a table with neither keys nor partitions, as they come.
 */
final class StreamingWriter
        implements RowWriter
{
    private final DataFiles files;
    private final RowGroupPacker packer;

    StreamingWriter(RowFormat format, DataFiles files)
    {
        this.files = files;
        packer = new RowGroupPacker(format, files.filesOfTargetSize(new Destination("", ImmutableMap.of(), Optional.empty())));
    }

    @Override
    public void append(List<Page> pages)
    {
        pages.forEach(packer::add);
    }

    @Override
    public List<AddFile> finish()
    {
        packer.flush();
        return files.finish();
    }

    @Override
    public void abort()
    {
        files.abort();
    }

    @Override
    public long writtenBytes()
    {
        return files.writtenBytes();
    }
}
