package io.trino.plugin.deltaforge.write;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.clustering.Keys;
import io.trino.plugin.deltaforge.parquet.EncodedRowGroup;
import io.trino.plugin.deltaforge.parquet.Pages;
import io.trino.plugin.deltaforge.parquet.ParquetFileWriter;
import io.trino.plugin.deltaforge.parquet.ParquetFiles;
import io.trino.plugin.deltaforge.parquet.RowGroupEncoder;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaStruct;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.TrinoTypes;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;

import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows of one write as they are held in memory: the table's columns in their stored types, then the extra ones.
 */
public final class RowFormat
{
    private static final int[] ANY_PAGES = {};

    private final WriteTarget target;
    private final List<Type> types;
    private final List<Type> keyTypes;
    private final int[] keyChannels;
    private final int[] partitionChannels;
    private final int[] fileChannels;
    private final int leafCount;
    private final RowGroupEncoder encoder;

    RowFormat(WriteTarget target, ParquetFiles parquet)
    {
        this.target = target;
        List<DeltaField> columns = ImmutableList.<DeltaField>builder().addAll(target.definition().schema().fields()).addAll(target.extraColumns()).build();
        List<DeltaField> partitionColumns = target.definition().partitionColumns();
        types = columns.stream().map(column -> TrinoTypes.storedType(column.type())).toList();
        keyTypes = target.keys().stream().map(key -> TrinoTypes.storedType(key.type())).toList();
        keyChannels = target.keys().stream().map(FieldPath::column).mapToInt(columns::indexOf).toArray();
        partitionChannels = partitionColumns.stream().mapToInt(columns::indexOf).toArray();
        fileChannels = IntStream.range(0, columns.size()).filter(channel -> !partitionColumns.contains(columns.get(channel))).toArray();
        DeltaStruct fileSchema = new DeltaStruct(Arrays.stream(fileChannels).mapToObj(columns::get).toList());
        leafCount = fileSchema.leaves().size();
        encoder = parquet.encoder(fileSchema, target.options().codec());
    }

    public WriteTarget target()
    {
        return target;
    }

    public List<Type> types()
    {
        return types;
    }

    public List<Type> keyTypes()
    {
        return keyTypes;
    }

    public Keys keys(Page rows)
    {
        Block[] keys = new Block[keyChannels.length];
        Arrays.setAll(keys, key -> target.keys().get(key).extract(rows.getBlock(keyChannels[key])));
        return new Keys(keyTypes, new Page(rows.getPositionCount(), keys));
    }

    public Keys concatKeys(List<Keys> keys)
    {
        return new Keys(keyTypes, Pages.concat(keyTypes, keys.stream().map(Keys::columns).toList()));
    }

    Page partitionColumns(Page rows)
    {
        return rows.getColumns(partitionChannels);
    }

    int leafCount()
    {
        return leafCount;
    }

    EncodedRowGroup encode(Page rows)
    {
        return encode(rows, ANY_PAGES);
    }

    EncodedRowGroup encode(Page rows, int[] pageRowCounts)
    {
        return encoder.encode(rows.getColumns(fileChannels), pageRowCounts);
    }

    ParquetFileWriter openFile(OutputStream output)
    {
        return new ParquetFileWriter(output, encoder);
    }
}
