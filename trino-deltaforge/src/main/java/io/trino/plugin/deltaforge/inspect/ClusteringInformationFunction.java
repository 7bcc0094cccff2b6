package io.trino.plugin.deltaforge.inspect;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.log.table.ClusteringKeys;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.maintenance.ProcedureTables;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.expression.Call;

import java.util.Iterator;
import java.util.List;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;

/**
 * {@link ClusteringTable} for any columns.
 */
public final class ClusteringInformationFunction
        extends InspectionFunction
{
    private static final String COLUMNS = "columns";

    public record Measure(List<FieldPath> keys)
            implements Inspection.Request
    {
        @Override
        public Iterator<Page> run(TrinoFileSystem fileSystem, Snapshot snapshot)
        {
            return toPages(ClusteringTable.COLUMNS, ClusteringTable.measure(snapshot, keys));
        }
    }

    @Inject
    ClusteringInformationFunction(ProcedureTables tables)
    {
        super(tables, "clustering_information", "How well a table's files are clustered on some columns", ImmutableList.of(optionalTexts(COLUMNS)), ClusteringTable.COLUMNS);
    }

    @Override
    Inspection.Request prepare(Call call)
    {
        List<FieldPath> keys = resolve(call.snapshot().definition(), call.arguments().texts(COLUMNS));
        if (keys.isEmpty()) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "There is no column of %s to measure. Name some, as in columns => ARRAY['a', 'b'].".formatted(call.table()));
        }
        call.rights().checkCanSee(keys.stream().map(FieldPath::column).toList());
        return new Measure(keys);
    }

    private static List<FieldPath> resolve(TableDefinition table, List<String> names)
    {
        try {
            return names == null ? table.clusteringKeys() : ClusteringKeys.resolve(table.schema(), names);
        }
        catch (TrinoException e) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, e.getRawMessage(), e);
        }
    }
}
