package io.trino.plugin.deltaforge.inspect;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.advice.Advice;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.spi.Page;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/**
 * A call of a table function that has passed its checks.
 *
 * @param version that against which the user's rights were checked
 */
public record Inspection(String location, long version, @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME) Request request)
        implements ConnectorTableFunctionHandle
{
    /**
     * What a function needs beside the snapshot. It travels as JSON.
     */
    @JsonSubTypes({
            @JsonSubTypes.Type(ClusteringInformationFunction.Measure.class),
            @JsonSubTypes.Type(LayoutSvgFunction.Draw.class),
            @JsonSubTypes.Type(OptimizePlanFunction.PlanOptimize.class),
            @JsonSubTypes.Type(RecommendClusteringFunction.Recommend.class),
            @JsonSubTypes.Type(VacuumPlanFunction.PlanVacuum.class),
    })
    public interface Request
    {
        Iterator<Page> run(Context context);
    }

    /**
     * @param advice on the keys of the snapshot's table, given its name
     * @param borrowedFiles those of its files that other tables use, given its name
     */
    public record Context(TrinoFileSystem fileSystem, Snapshot snapshot, Function<SchemaTableName, Advice> advice, Function<SchemaTableName, List<Location>> borrowedFiles) {}
}
