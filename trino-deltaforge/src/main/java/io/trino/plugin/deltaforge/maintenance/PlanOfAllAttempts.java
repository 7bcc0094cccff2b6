package io.trino.plugin.deltaforge.maintenance;

import com.google.common.collect.ImmutableList;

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
     * Present only once: the engine keeps what it is told across attempts, and fails the query when told again.
     */
    synchronized Optional<List<Object>> report()
    {
        if (reported) {
            return Optional.empty();
        }
        reported = true;
        return Optional.of(ImmutableList.of(plan));
    }
}
