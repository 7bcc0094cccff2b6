package io.trino.plugin.deltaforge.write;

import com.google.common.base.Ascii;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.statistics.PartitionValues;
import io.trino.spi.Page;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where some files go, and what the log says about them.
 *
 * @param directory empty, or ending in a slash
 * @param partitionValues a value can be null
 * @param run names the files that were laid out together; absent for rows that are written as they come
 */
record Destination(String directory, Map<String, String> partitionValues, Optional<String> run)
{
    private static final Escaper ESCAPER = new PercentEscaper("-_.", false);
    // Only the log gives directories a meaning, so a name may be cut to what file systems allow
    private static final int LONGEST_NAME = 120;

    /**
     * The partition of the given row.
     */
    static Destination of(RowFormat format, Page rows, int position, Optional<String> run)
    {
        List<DeltaField> columns = format.target().definition().partitionColumns();
        Page values = format.partitionColumns(rows);
        Map<String, String> partitionValues = new LinkedHashMap<>();
        for (int channel = 0; channel < columns.size(); channel++) {
            DeltaField column = columns.get(channel);
            partitionValues.put(column.physicalName(), PartitionValues.format(column.type(), values.getBlock(channel), position));
        }
        return of(columns, partitionValues, run);
    }

    static Destination of(List<DeltaField> partitionColumns, Map<String, String> partitionValues, Optional<String> run)
    {
        StringBuilder directory = new StringBuilder();
        for (DeltaField column : partitionColumns) {
            String value = PartitionValues.text(column, partitionValues);
            directory.append(escape(column.physicalName())).append('=').append(value == null ? "__HIVE_DEFAULT_PARTITION__" : escape(value)).append('/');
        }
        return new Destination(directory.toString(), partitionValues, run);
    }

    private static String escape(String name)
    {
        return Ascii.truncate(ESCAPER.escape(name), LONGEST_NAME, "");
    }
}
