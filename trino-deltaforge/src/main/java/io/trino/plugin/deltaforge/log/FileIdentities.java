package io.trino.plugin.deltaforge.log;

import io.trino.plugin.deltaforge.log.LogCache.Retained;
import io.trino.plugin.deltaforge.log.action.DeletionVectorDescriptor;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.plugin.deltaforge.schema.Micros;
import io.trino.spi.Page;
import io.trino.spi.block.Block;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

import static io.trino.plugin.deltaforge.log.CheckpointColumns.addField;
import static io.trino.plugin.deltaforge.log.RepeatedValues.text;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;

/**
 * The fields that are needed to open or remove a file, but not to choose it.
 */
record FileIdentities(Page page)
        implements Retained
{
    static final List<FieldPath> FIELDS = List.of(
            addField("path"),
            addField("modificationTime"),
            addField("baseRowId"),
            addField("defaultRowCommitVersion"),
            addField("deletionVector", "storageType"),
            addField("deletionVector", "pathOrInlineDv"),
            addField("deletionVector", "offset"),
            addField("deletionVector", "sizeInBytes"),
            addField("deletionVector", "cardinality"));

    Optional<String> path(int position)
    {
        return text(page.getBlock(0), position);
    }

    Optional<FileKey> key(int position)
    {
        return path(position).map(path -> FileKey.of(path, deletionVector(position)));
    }

    long modificationTime(int position)
    {
        long millis = bigint(page.getBlock(1), position).orElse(0);
        return Micros.fitsZoned(millis) ? millis : 0;
    }

    OptionalLong baseRowId(int position)
    {
        return bigint(page.getBlock(2), position);
    }

    OptionalLong defaultRowCommitVersion(int position)
    {
        return bigint(page.getBlock(3), position);
    }

    Optional<DeletionVectorDescriptor> deletionVector(int position)
    {
        return text(page.getBlock(4), position).map(storageType -> new DeletionVectorDescriptor(
                storageType,
                text(page.getBlock(5), position).orElse(""),
                integer(page.getBlock(6), position),
                integer(page.getBlock(7), position).orElse(0),
                bigint(page.getBlock(8), position).orElse(0)));
    }

    /**
     * A deletion vector that lost a field must not pass for none, or its rows would come back.
     */
    boolean hasWholeVectors()
    {
        for (int position = 0; position < page.getPositionCount(); position++) {
            boolean absent = page.getBlock(4).isNull(position);
            if (absent != page.getBlock(5).isNull(position) || absent != page.getBlock(7).isNull(position) || absent != page.getBlock(8).isNull(position)) {
                return false;
            }
            if (!absent && (integer(page.getBlock(6), position).orElse(0) < 0 || integer(page.getBlock(7), position).orElseThrow() < 0 || bigint(page.getBlock(8), position).orElseThrow() < 0)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public long retainedBytes()
    {
        return page.getRetainedSizeInBytes();
    }

    private static OptionalLong bigint(Block block, int position)
    {
        return block.isNull(position) ? OptionalLong.empty() : OptionalLong.of(BIGINT.getLong(block, position));
    }

    private static OptionalInt integer(Block block, int position)
    {
        return block.isNull(position) ? OptionalInt.empty() : OptionalInt.of(INTEGER.getInt(block, position));
    }
}
