package io.trino.plugin.deltaforge.optimize;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The plan of one optimize statement. Under {@code retry-policy=QUERY} each attempt asks for splits anew,
 * and whichever succeeds must have rewritten the files that the commit removes.
 */
final class PlanOfAllAttempts
{
    private OptimizePlan plan;
    private boolean reported;

    synchronized OptimizePlan get(Supplier<OptimizePlan> planner)
    {
        if (plan == null) {
            plan = planner.get();
        }
        return plan;
    }

    /**
     * The engine keeps what it is told across attempts, and fails the query when told twice or never. An attempt may
     * fail between asking for this list and copying it, so only the copy counts.
     */
    synchronized Optional<List<Object>> report()
    {
        return reported ? Optional.empty() : Optional.of(Lists.transform(ImmutableList.of(plan), this::markReported));
    }

    private synchronized Object markReported(OptimizePlan reportedPlan)
    {
        reported = true;
        return reportedPlan;
    }
}
