package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableList;
import io.trino.plugin.deltaforge.schema.ColumnMappingMode;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Optional;

/**
 * What to read from a Parquet file. The blocks have the stored types of the fields, and a field that the file lacks is null.
 *
 * @param anyOf a row group or a page is skipped if none of these can match it. Single rows are never removed.
 * @param start with {@code length}, the bytes in which a row group must start
 * @param rowPositions whether a last BIGINT channel gives each row's position in the file
 */
public record ReadRequest(
        List<FieldPath> fields,
        ColumnMappingMode mappingMode,
        List<TupleDomain<FieldPath>> anyOf,
        long start,
        long length,
        boolean rowPositions,
        Optional<ConnectorSession> session,
        MemoryContext memoryContext)
{
    public ReadRequest
    {
        fields = ImmutableList.copyOf(fields);
        anyOf = ImmutableList.copyOf(anyOf);
    }

    /**
     * All rows, under the catalog's settings.
     */
    public static ReadRequest of(List<FieldPath> fields, ColumnMappingMode mappingMode)
    {
        return new ReadRequest(fields, mappingMode, ImmutableList.of(TupleDomain.all()), 0, Long.MAX_VALUE, false, Optional.empty(), MemoryContext.NO_LIMIT);
    }

    public ReadRequest withAnyOf(List<TupleDomain<FieldPath>> predicates)
    {
        return new ReadRequest(fields, mappingMode, predicates, start, length, rowPositions, session, memoryContext);
    }

    public ReadRequest withRange(long newStart, long newLength)
    {
        return new ReadRequest(fields, mappingMode, anyOf, newStart, newLength, rowPositions, session, memoryContext);
    }

    public ReadRequest withRowPositions()
    {
        return new ReadRequest(fields, mappingMode, anyOf, start, length, true, session, memoryContext);
    }

    public ReadRequest withSession(ConnectorSession newSession)
    {
        return new ReadRequest(fields, mappingMode, anyOf, start, length, rowPositions, Optional.of(newSession), memoryContext);
    }

    public ReadRequest withMemoryContext(MemoryContext newMemoryContext)
    {
        return new ReadRequest(fields, mappingMode, anyOf, start, length, rowPositions, session, newMemoryContext);
    }
}
