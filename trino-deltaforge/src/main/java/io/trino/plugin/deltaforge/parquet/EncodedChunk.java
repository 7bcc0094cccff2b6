package io.trino.plugin.deltaforge.parquet;

import io.airlift.slice.Slice;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageLocation;

import java.util.List;
import java.util.Optional;

/**
 * A column chunk whose offsets count from its own start.
 */
record EncodedChunk(Slice data, ColumnMetaData metadata, List<PageLocation> pages, Optional<Slice> columnIndex) {}
