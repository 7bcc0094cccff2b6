package io.trino.plugin.deltaforge.write;

import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.write.DataFiles.Series;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.List;

/**
 * Fills row groups with rows in the order in which they come.
 */
final class RowGroupPacker
{
    private final RowFormat format;
    private final Series output;
    private final long maxSize;
    private final int maxRows;
    private List<Page> pages = new ArrayList<>();
    private long size;
    private int rows;

    RowGroupPacker(RowFormat format, Series output)
    {
        this.format = format;
        this.output = output;
        WriteOptions options = format.target().options();
        // Rows take less room in a file than in memory, so such a row group fits the file
        maxSize = Math.min(options.maxRowGroupSize(), options.targetFileSize());
        maxRows = options.maxRowGroupRows();
    }

    void add(Page page)
    {
        long rowSize = Math.max(1, page.getSizeInBytes() / Math.max(1, page.getPositionCount()));
        int position = 0;
        while (position < page.getPositionCount()) {
            int count = Math.clamp((maxSize - size) / rowSize, 1, Math.min(maxRows - rows, page.getPositionCount() - position));
            pages.add(page.getRegion(position, count));
            position += count;
            rows += count;
            size += count * rowSize;
            if (rows == maxRows || size + rowSize > maxSize) {
                flush();
            }
        }
    }

    void flush()
    {
        if (rows > 0) {
            List<Page> rowGroup = pages;
            output.add(() -> format.encode(Pages.concat(format.types(), rowGroup)));
            pages = new ArrayList<>();
            size = 0;
            rows = 0;
        }
    }
}
