package io.trino.plugin.deltaforge.parquet;

import com.google.common.collect.ImmutableMap;
import io.trino.plugin.deltaforge.schema.DeltaPrimitive;
import io.trino.plugin.deltaforge.schema.DeltaType;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the rows of a row group that may match a request, from the cheapest evidence to the dearest.
 */
final class RowSelector
{
    private final List<List<LeafFilter>> alternatives = new ArrayList<>();
    private final boolean useColumnIndex;

    RowSelector(FileSource source, Optional<String> createdBy, FieldReaders fields, LegacyCalendar calendar, List<TupleDomain<FieldPath>> anyOf, boolean useColumnIndex)
    {
        this.useColumnIndex = useColumnIndex;
        for (TupleDomain<FieldPath> predicate : anyOf) {
            boolean possible = !predicate.isNone();
            List<LeafFilter> filters = new ArrayList<>();
            for (Map.Entry<FieldPath, Domain> entry : predicate.getDomains().orElse(ImmutableMap.of()).entrySet()) {
                DeltaType type = entry.getKey().type();
                Optional<FileField> field = fields.resolve(entry.getKey()).map(List::getLast);
                if (field.isEmpty()) {
                    possible &= entry.getValue().isNullAllowed();
                }
                else if (type.hasBounds() || type == DeltaPrimitive.BOOLEAN || type == DeltaPrimitive.BINARY) {
                    filters.add(new LeafFilter(source, createdBy, field.orElseThrow(), ValueConversion.of(field.orElseThrow(), type, calendar), entry.getValue()));
                }
            }
            if (possible) {
                alternatives.add(filters);
            }
        }
    }

    BitSet select(FileRowGroup rowGroup)
            throws IOException
    {
        BitSet selected = new BitSet();
        for (List<LeafFilter> filters : alternatives) {
            if (filters.stream().allMatch(filter -> filter.mayMatch(rowGroup))) {
                selected.or(select(rowGroup, filters.stream().filter(filter -> filter.mayReject(rowGroup)).toList()));
            }
        }
        return selected;
    }

    private BitSet select(FileRowGroup rowGroup, List<LeafFilter> filters)
            throws IOException
    {
        BitSet rows = new BitSet();
        rows.set(0, rowGroup.rowCount());
        for (LeafFilter filter : filters) {
            if (useColumnIndex && !rows.isEmpty()) {
                filter.removePages(rowGroup, rows);
            }
        }
        for (LeafFilter filter : filters) {
            if (!filter.dictionaryMayMatch(rowGroup, rows.cardinality())) {
                rows.clear();
            }
        }
        return rows;
    }
}
