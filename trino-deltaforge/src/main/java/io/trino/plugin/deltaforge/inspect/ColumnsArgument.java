package io.trino.plugin.deltaforge.inspect;

import io.trino.plugin.deltaforge.inspect.SystemFunction.Call;
import io.trino.plugin.deltaforge.log.table.ClusteringKeys;
import io.trino.plugin.deltaforge.log.table.TableDefinition;
import io.trino.plugin.deltaforge.schema.FieldPath;
import io.trino.spi.TrinoException;
import io.trino.spi.function.table.ArgumentSpecification;

import java.util.List;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;

/**
 * The columns on which a function measures a table: by default its keys.
 */
final class ColumnsArgument
{
    static final ArgumentSpecification SPECIFICATION = FunctionArguments.optionalTexts("columns");

    private ColumnsArgument() {}

    static List<FieldPath> keys(Call call)
    {
        List<FieldPath> keys = resolve(call.snapshot().definition(), call.arguments().texts(SPECIFICATION.getName()));
        if (keys.isEmpty()) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "There is no column of %s to measure. Name some, as in columns => ARRAY['a', 'b'].".formatted(call.table()));
        }
        call.rights().checkCanSee(keys.stream().map(FieldPath::column).toList());
        return keys;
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
