package io.trino.plugin.deltaforge.inspect;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltaforge.log.Snapshot;
import io.trino.spi.Page;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;

import java.util.Iterator;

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
            @JsonSubTypes.Type(VacuumPlanFunction.PlanVacuum.class),
    })
    public interface Request
    {
        Iterator<Page> run(TrinoFileSystem fileSystem, Snapshot snapshot);
    }
}
