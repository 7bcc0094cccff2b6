package io.trino.plugin.deltaforge.parquet;

import io.trino.parquet.reader.ColumnChunk;

interface FieldReader
{
    /**
     * Decodes some selected rows of the current row group, which lie after those of the last call.
     *
     * @return a position for each time that the field's parent is present, and the levels of one of the field's leaves
     */
    ColumnChunk read(int firstRow, int rowCount);
}
