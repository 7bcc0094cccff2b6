package io.trino.plugin.deltaforge.change;

import io.trino.plugin.deltaforge.schema.DeltaField;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * The kinds of rows in the change data feed.
 */
public enum ChangeType
{
    INSERT,
    DELETE,
    UPDATE_PREIMAGE,
    UPDATE_POSTIMAGE;

    /**
     * Has this name under any column mapping.
     */
    static final DeltaField COLUMN = DeltaField.of("_change_type", DeltaPrimitive.STRING);

    Block repeat(int count)
    {
        return RunLengthEncodedBlock.create(VARCHAR, utf8Slice(name().toLowerCase(ENGLISH)), count);
    }
}
