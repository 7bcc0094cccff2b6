package io.trino.plugin.deltaforge.inspect;

import com.google.inject.Inject;
import io.trino.plugin.deltaforge.change.FeedHandle;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.plugin.deltaforge.procedure.ProcedureTables;
import io.trino.plugin.deltaforge.scan.SqlTypes;
import io.trino.spi.TrinoException;
import io.trino.spi.function.table.TableFunctionAnalysis;

import java.util.List;

import static io.trino.plugin.deltaforge.inspect.FunctionArguments.optionalNumber;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.function.table.ReturnTypeSpecification.GenericTable.GENERIC_TABLE;
import static java.util.Objects.requireNonNull;

/**
 * The way into the change data feed, which the workers then read.
 */
final class TableChangesFunction
        extends SystemFunction
{
    private static final String SINCE_VERSION = "since_version";

    private final SqlTypes types;

    @Inject
    TableChangesFunction(ProcedureTables tables, SqlTypes types)
    {
        super(tables, "table_changes", "The rows that commits inserted, updated and deleted", List.of(optionalNumber(SINCE_VERSION)), GENERIC_TABLE);
        this.types = requireNonNull(types, "types is null");
    }

    @Override
    TableFunctionAnalysis analyzeCall(Call call)
    {
        Snapshot snapshot = call.snapshot();
        call.rights().checkCanSee(snapshot.definition().schema().fields());

        Long since = call.arguments().number(SINCE_VERSION);
        if (since != null && (since < 0 || since > snapshot.version())) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "%s is %s, and table %s has the versions 0 to %s. Leave it out to read from the start.".formatted(SINCE_VERSION, since, call.table(), snapshot.version()));
        }
        FeedHandle feed = FeedHandle.of(snapshot, since == null ? 0 : since + 1);
        return TableFunctionAnalysis.builder().handle(feed).returnedType(feed.describe(types)).build();
    }
}
